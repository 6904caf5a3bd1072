/** An environment's catalog at any revision, and its history. */
@NullMarked
package dev.millrace.projections.catalog;

import org.jspecify.annotations.NullMarked;
