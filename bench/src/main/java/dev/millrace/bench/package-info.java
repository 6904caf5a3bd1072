/** The benchmark command and its list of cases. */
@NullMarked
package dev.millrace.bench;

import org.jspecify.annotations.NullMarked;
