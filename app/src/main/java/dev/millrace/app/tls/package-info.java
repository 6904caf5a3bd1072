/** TLS from PEM files, for the server and its clients. */
@NullMarked
package dev.millrace.app.tls;

import org.jspecify.annotations.NullMarked;
