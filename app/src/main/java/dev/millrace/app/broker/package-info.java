/** The embedded Kafka broker. */
@NullMarked
package dev.millrace.app.broker;

import org.jspecify.annotations.NullMarked;
