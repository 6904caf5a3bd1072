/** Questions that an auditor asks of the log. */
@NullMarked
package dev.millrace.projections.audit;

import org.jspecify.annotations.NullMarked;
