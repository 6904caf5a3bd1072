/** Authentication, and the routes that manage tokens and grants. */
@NullMarked
package dev.millrace.api.access;

import org.jspecify.annotations.NullMarked;
