/** Loads, checks and describes users' classes inside a planner process. */
@NullMarked
package dev.millrace.engine.function;

import org.jspecify.annotations.NullMarked;
