/** Reads request bodies: JSON, YAML and multipart. */
@NullMarked
package dev.millrace.api.body;

import org.jspecify.annotations.NullMarked;
