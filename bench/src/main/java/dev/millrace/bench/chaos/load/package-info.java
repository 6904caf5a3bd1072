/** Clients that keep a record of all that they ask and are told. */
@NullMarked
package dev.millrace.bench.chaos.load;

import org.jspecify.annotations.NullMarked;
