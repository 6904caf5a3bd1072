/** Supervises the processes that plan statements, which is where user code first runs. */
@NullMarked
package dev.millrace.compiler.planner;

import org.jspecify.annotations.NullMarked;
