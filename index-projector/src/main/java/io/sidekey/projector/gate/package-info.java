/** The gate: it applies only newer versions of a row, and emits the difference in its entries. */
@NullMarked
package io.sidekey.projector.gate;

import org.jspecify.annotations.NullMarked;
