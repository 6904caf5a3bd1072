/** Cases that set Millrace against itself or against the machine. */
@NullMarked
package dev.millrace.bench.alone;

import org.jspecify.annotations.NullMarked;
