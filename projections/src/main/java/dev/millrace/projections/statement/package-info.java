/** Statements as their events leave them. */
@NullMarked
package dev.millrace.projections.statement;

import org.jspecify.annotations.NullMarked;
