/** Calls between the service and its child processes. */
@NullMarked
package dev.millrace.schemas.channel;

import org.jspecify.annotations.NullMarked;
