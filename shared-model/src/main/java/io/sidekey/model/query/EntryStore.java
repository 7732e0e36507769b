package io.sidekey.model.query;

import org.jspecify.annotations.Nullable;

/** The entries of one index. A stored key is an entry's key followed by its row's key suffix. */
public interface EntryStore {
    /**
     * Reads a range in unsigned byte order, or from its top down if {@code reverse}. One query may hold many scans open
     * at once, on one thread, and closes each.
     *
     * @param toExclusive null for no upper bound
     */
    EntryScan scan(int partition, byte[] fromInclusive, byte @Nullable [] toExclusive, boolean reverse);
}
