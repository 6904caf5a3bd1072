/** The Flink clusters behind compute pools, as the service sees them. */
@NullMarked
package dev.millrace.compiler.pool;

import org.jspecify.annotations.NullMarked;
