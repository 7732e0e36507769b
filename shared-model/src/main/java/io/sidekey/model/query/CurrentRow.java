package io.sidekey.model.query;

import io.sidekey.model.entry.RowRef;
import org.jspecify.annotations.Nullable;

/**
 * A row as its source holds it now. Both texts are null if there is no such row, and neither has been checked.
 *
 * @param captured what a change of the row would carry
 * @param shown the columns that a query may fetch, or a JSON string with the reason if they are too large
 */
@SuppressWarnings("ArrayRecordComponent") // Handed from the driver to the answer, and never compared.
public record CurrentRow(RowRef ref, byte @Nullable [] captured, byte @Nullable [] shown) {}
