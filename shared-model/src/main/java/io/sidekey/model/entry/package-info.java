/** The one function that turns a row into an index's entries. */
@NullMarked
package io.sidekey.model.entry;

import org.jspecify.annotations.NullMarked;
