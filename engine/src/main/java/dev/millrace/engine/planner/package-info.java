/** The planner process: turns a statement's SQL into an answer, a catalog change or a Flink job. */
@NullMarked
package dev.millrace.engine.planner;

import org.jspecify.annotations.NullMarked;
