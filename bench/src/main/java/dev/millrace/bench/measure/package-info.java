/** Warming up, taking samples in turn, and reporting them. */
@NullMarked
package dev.millrace.bench.measure;

import org.jspecify.annotations.NullMarked;
