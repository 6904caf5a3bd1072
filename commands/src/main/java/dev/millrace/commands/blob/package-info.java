/** When an artifact's bytes may leave the blob store. */
@NullMarked
package dev.millrace.commands.blob;

import org.jspecify.annotations.NullMarked;
