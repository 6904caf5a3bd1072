/** Sending a command and awaiting its reply. */
@NullMarked
package dev.millrace.commands;

import org.jspecify.annotations.NullMarked;
