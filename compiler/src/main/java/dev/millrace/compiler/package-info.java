/** The consumer that turns statement events into Flink jobs. */
@NullMarked
package dev.millrace.compiler;

import org.jspecify.annotations.NullMarked;
