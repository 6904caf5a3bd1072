/** The processes that faults befall. */
@NullMarked
package dev.millrace.bench.chaos.stage;

import org.jspecify.annotations.NullMarked;
