/** Queries: their two spellings, the plan that reads an index's entries, and the answer. */
@NullMarked
package io.sidekey.model.query;

import org.jspecify.annotations.NullMarked;
