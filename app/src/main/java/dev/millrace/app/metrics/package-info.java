/** What an instance tells Prometheus. */
@NullMarked
package dev.millrace.app.metrics;

import org.jspecify.annotations.NullMarked;
