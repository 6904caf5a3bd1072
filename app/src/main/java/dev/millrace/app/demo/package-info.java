/** The demo: the main job, shown on a server of its own. */
@NullMarked
package dev.millrace.app.demo;

import org.jspecify.annotations.NullMarked;
