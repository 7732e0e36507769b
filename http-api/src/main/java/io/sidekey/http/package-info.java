/** The HTTP routes and their access rules. */
@NullMarked
package io.sidekey.http;

import org.jspecify.annotations.NullMarked;
