/** The pool process: runs jobs on a Flink cluster of its own, or bridges to one elsewhere. */
@NullMarked
package dev.millrace.engine.pool;

import org.jspecify.annotations.NullMarked;
