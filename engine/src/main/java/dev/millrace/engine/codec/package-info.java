/** Reads and writes records straight from and to Flink's rows. It takes only usual ones, and leaves the rest to a full codec. */
@NullMarked
package dev.millrace.engine.codec;

import org.jspecify.annotations.NullMarked;
