/** Starting the service: settings, the data folder and wiring. */
@NullMarked
package dev.millrace.app.serve;

import org.jspecify.annotations.NullMarked;
