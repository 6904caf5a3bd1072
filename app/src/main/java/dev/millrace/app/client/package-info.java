/** A client of the HTTP API. */
@NullMarked
package dev.millrace.app.client;

import org.jspecify.annotations.NullMarked;
