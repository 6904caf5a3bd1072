/** Starts child JVMs and connects to them. */
@NullMarked
package dev.millrace.compiler.process;

import org.jspecify.annotations.NullMarked;
