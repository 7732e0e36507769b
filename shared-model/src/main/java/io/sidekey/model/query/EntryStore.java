package io.sidekey.model.query;

import io.sidekey.model.key.KeyRange;
import java.util.List;

/** The entries of one index. A stored key is an entry's key followed by its row's key suffix. */
public interface EntryStore {
    /**
     * Opens a scan for each range, all as of one moment, so that an entry that moves between them is not missed. A scan
     * reads in unsigned byte order, or from the top down if {@code reverse}. One query may hold many scans open at once,
     * on one thread, and closes each.
     */
    List<EntryScan> scan(int partition, List<KeyRange> ranges, boolean reverse);
}
