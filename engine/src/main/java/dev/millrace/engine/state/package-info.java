/** Where jobs keep their state. It travels with the result sink, so it uses only Flink and Java 11. */
@NullMarked
package dev.millrace.engine.state;

import org.jspecify.annotations.NullMarked;
