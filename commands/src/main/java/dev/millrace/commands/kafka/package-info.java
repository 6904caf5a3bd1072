/** The decider as an exactly-once Kafka Streams application. */
@NullMarked
package dev.millrace.commands.kafka;

import org.jspecify.annotations.NullMarked;
