/** The public commands topic, which any Kafka producer may write. */
@NullMarked
package dev.millrace.commands.direct;

import org.jspecify.annotations.NullMarked;
