/** The systems under test, as processes on loopback, and their input. */
@NullMarked
package dev.millrace.bench.rig;

import org.jspecify.annotations.NullMarked;
