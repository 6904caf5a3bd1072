/** An environment's catalog as Flink sees it, read from the service on demand. */
@NullMarked
package dev.millrace.engine.planner.catalog;

import org.jspecify.annotations.NullMarked;
