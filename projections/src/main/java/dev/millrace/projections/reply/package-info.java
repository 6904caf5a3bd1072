/** The replies that make a repeated command harmless. */
@NullMarked
package dev.millrace.projections.reply;

import org.jspecify.annotations.NullMarked;
