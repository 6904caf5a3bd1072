/** Commands that read the log, or write it, with no server. */
@NullMarked
package dev.millrace.app.audit;

import org.jspecify.annotations.NullMarked;
