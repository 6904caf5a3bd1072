/** Splits a statement's text into the SQL statements that Flink's parser takes one at a time. */
@NullMarked
package dev.millrace.engine.planner.script;

import org.jspecify.annotations.NullMarked;
