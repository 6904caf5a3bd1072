/** Secrets, and their mappings into environments. */
@NullMarked
package dev.millrace.api.secret;

import org.jspecify.annotations.NullMarked;
