/** The log's wire format, topic names and keys, and the names of catalog objects. */
@NullMarked
package dev.millrace.schemas;

import org.jspecify.annotations.NullMarked;
