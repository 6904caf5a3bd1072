/** An environment's history. */
@NullMarked
package dev.millrace.api.history;

import org.jspecify.annotations.NullMarked;
