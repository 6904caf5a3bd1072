/** Having a statement planned against the catalog at one revision. */
@NullMarked
package dev.millrace.compiler.compile;

import org.jspecify.annotations.NullMarked;
