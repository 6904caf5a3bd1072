/** A command for each kind of object in the API. */
@NullMarked
package dev.millrace.app.cli.resource;

import org.jspecify.annotations.NullMarked;
