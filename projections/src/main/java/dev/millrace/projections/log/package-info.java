/** The topics themselves: their settings, their clients and how far they have been read. */
@NullMarked
package dev.millrace.projections.log;

import org.jspecify.annotations.NullMarked;
