/** What the tests of several modules share. */
@NullMarked
package dev.millrace.testkit;

import org.jspecify.annotations.NullMarked;
