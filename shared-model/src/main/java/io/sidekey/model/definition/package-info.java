/** Entities and indexes as plain data that can be stored and compared. */
@NullMarked
package io.sidekey.model.definition;

import org.jspecify.annotations.NullMarked;
