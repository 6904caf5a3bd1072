/** Sends a query's rows to the service. It travels with jobs, so it uses only Flink and Java 11. */
@NullMarked
package dev.millrace.engine.sink;

import org.jspecify.annotations.NullMarked;
