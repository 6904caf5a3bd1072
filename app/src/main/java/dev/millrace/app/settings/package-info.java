/** Settings from a YAML file, environment variables and flags. */
@NullMarked
package dev.millrace.app.settings;

import org.jspecify.annotations.NullMarked;
