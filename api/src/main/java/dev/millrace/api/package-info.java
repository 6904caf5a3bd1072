/** CMF's HTTP API: requests become commands, and projections become replies. */
@NullMarked
package dev.millrace.api;

import org.jspecify.annotations.NullMarked;
