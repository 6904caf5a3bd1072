/** Statements, with their results, runs and savepoints. */
@NullMarked
package dev.millrace.api.statement;

import org.jspecify.annotations.NullMarked;
