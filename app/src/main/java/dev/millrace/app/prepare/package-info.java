/** Makes the class-data archives from which every JVM of an installation starts sooner. */
@NullMarked
package dev.millrace.app.prepare;

import org.jspecify.annotations.NullMarked;
