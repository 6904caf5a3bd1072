/** Faults under load, and the proof that they cost nothing. */
@NullMarked
package dev.millrace.bench.chaos;

import org.jspecify.annotations.NullMarked;
