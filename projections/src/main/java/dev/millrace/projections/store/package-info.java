/** The ordered key-value port that every fold writes to. */
@NullMarked
package dev.millrace.projections.store;

import org.jspecify.annotations.NullMarked;
