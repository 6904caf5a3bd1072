/** What every route shares: the route table, replies, errors and the guard against foreign web pages. */
@NullMarked
package dev.millrace.api.http;

import org.jspecify.annotations.NullMarked;
