/** Environments and their compute pools. */
@NullMarked
package dev.millrace.api.environment;

import org.jspecify.annotations.NullMarked;
