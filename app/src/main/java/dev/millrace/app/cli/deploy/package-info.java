/** Makes an artifact's functions match a local JAR. */
@NullMarked
package dev.millrace.app.cli.deploy;

import org.jspecify.annotations.NullMarked;
