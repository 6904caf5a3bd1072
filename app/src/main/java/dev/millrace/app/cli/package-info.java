/** The commands that are clients of the HTTP API. */
@NullMarked
package dev.millrace.app.cli;

import org.jspecify.annotations.NullMarked;
