/** Tables, JSON and CSV, with users' text made harmless. */
@NullMarked
package dev.millrace.app.cli.output;

import org.jspecify.annotations.NullMarked;
