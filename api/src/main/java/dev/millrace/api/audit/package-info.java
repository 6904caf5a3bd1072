/** How a catalog came to be: differences, lineage, refusals and rollbacks. */
@NullMarked
package dev.millrace.api.audit;

import org.jspecify.annotations.NullMarked;
