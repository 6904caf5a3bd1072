/** The objects of an environment's catalog: functions, tables and views. */
@NullMarked
package dev.millrace.api.catalog;

import org.jspecify.annotations.NullMarked;
