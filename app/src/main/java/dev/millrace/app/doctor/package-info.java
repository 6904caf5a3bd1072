/** Checks of all that a server's settings name. */
@NullMarked
package dev.millrace.app.doctor;

import org.jspecify.annotations.NullMarked;
