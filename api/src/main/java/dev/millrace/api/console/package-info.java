/** Serves the web console, which is a client of the HTTP API like any other. */
@NullMarked
package dev.millrace.api.console;

import org.jspecify.annotations.NullMarked;
