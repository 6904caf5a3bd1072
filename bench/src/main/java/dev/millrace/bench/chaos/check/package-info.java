/** Judges a run. Of Millrace it uses only the schemas, so a fault in the fold cannot hide itself. */
@NullMarked
package dev.millrace.bench.chaos.check;

import org.jspecify.annotations.NullMarked;
