/** Keeping secrets out of the log and out of replies. */
@NullMarked
package dev.millrace.commands.secret;

import org.jspecify.annotations.NullMarked;
