/** The rules: state and a command in, events or a refusal out. No clock, no I/O. */
@NullMarked
package dev.millrace.commands.decide;

import org.jspecify.annotations.NullMarked;
