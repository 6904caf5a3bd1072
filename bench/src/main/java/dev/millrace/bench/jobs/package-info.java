/** Jobs from Kafka through a function to Kafka, on Millrace and on stock Flink. */
@NullMarked
package dev.millrace.bench.jobs;

import org.jspecify.annotations.NullMarked;
