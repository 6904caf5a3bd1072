/** What surrounds a job's tasks. It travels with the result sink, so it uses only Flink and Java 11. */
@NullMarked
package dev.millrace.engine.task;

import org.jspecify.annotations.NullMarked;
