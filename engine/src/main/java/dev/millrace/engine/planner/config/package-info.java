/** The Flink configuration that a statement is planned and run with. */
@NullMarked
package dev.millrace.engine.planner.config;

import org.jspecify.annotations.NullMarked;
