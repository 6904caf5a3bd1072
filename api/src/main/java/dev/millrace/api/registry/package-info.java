/** The read-only part of Confluent's Schema Registry API, for the log's own subjects. */
@NullMarked
package dev.millrace.api.registry;

import org.jspecify.annotations.NullMarked;
