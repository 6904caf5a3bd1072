/** The commands that manage tokens, roles and the secret key. */
@NullMarked
package dev.millrace.app.access;

import org.jspecify.annotations.NullMarked;
