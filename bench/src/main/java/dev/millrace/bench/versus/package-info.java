/** Cases that set Millrace against Flink's SQL Gateway. */
@NullMarked
package dev.millrace.bench.versus;

import org.jspecify.annotations.NullMarked;
