/** The checks that need more than the log: names, limits, blobs, classes and secrets. */
@NullMarked
package dev.millrace.commands.admission;

import org.jspecify.annotations.NullMarked;
