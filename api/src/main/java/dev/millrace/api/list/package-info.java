/** CMF's list parameters: paging, sorting, filters, search and field selection. */
@NullMarked
package dev.millrace.api.list;

import org.jspecify.annotations.NullMarked;
