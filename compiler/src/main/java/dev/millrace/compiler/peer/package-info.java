/** Reading results and logs from the instance that holds them. */
@NullMarked
package dev.millrace.compiler.peer;

import org.jspecify.annotations.NullMarked;
