/** The state that the event topics fold into, and waiting for it. */
@NullMarked
package dev.millrace.projections;

import org.jspecify.annotations.NullMarked;
