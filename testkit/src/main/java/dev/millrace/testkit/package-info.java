/** What tests and benchmarks share: function JARs, and processes to run against. */
@NullMarked
package dev.millrace.testkit;

import org.jspecify.annotations.NullMarked;
