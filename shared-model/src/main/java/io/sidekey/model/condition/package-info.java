/** What a condition means, for the rows of a sparse index and the entries of a query alike. */
@NullMarked
package io.sidekey.model.condition;

import org.jspecify.annotations.NullMarked;
