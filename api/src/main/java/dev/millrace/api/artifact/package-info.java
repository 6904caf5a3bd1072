/** Artifacts: uploads, versions and downloads. */
@NullMarked
package dev.millrace.api.artifact;

import org.jspecify.annotations.NullMarked;
