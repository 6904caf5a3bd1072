/** Keeps artifacts' bytes by digest, and reads what a JAR holds without running it. */
@NullMarked
package dev.millrace.artifacts;

import org.jspecify.annotations.NullMarked;
