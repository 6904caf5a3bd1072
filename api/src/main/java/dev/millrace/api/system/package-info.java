/** Health, version, the API's description, and the CMF features that Millrace lacks. */
@NullMarked
package dev.millrace.api.system;

import org.jspecify.annotations.NullMarked;
