package io.sidekey.model.query;

import io.sidekey.model.entry.RowRef;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One entry of an answer. */
public final class PageEntry {
    private final RowRef ref;
    private final byte[] storedKey;
    private final int suffixStart;
    private final byte[] value;
    private final byte @Nullable [] row;

    PageEntry(byte[] storedKey, int suffixStart, byte[] value, byte @Nullable [] row) {
        this.ref = RowRef.fromKeySuffix(storedKey, suffixStart);
        this.storedKey = storedKey;
        this.suffixStart = suffixStart;
        this.value = value;
        this.row = row;
    }

    public String source() {
        return ref.source();
    }

    public String id() {
        return ref.id();
    }

    /** The entry's key as it was made, without the row's suffix. */
    public byte[] key() {
        return Arrays.copyOf(storedKey, suffixStart);
    }

    byte[] value() {
        return value;
    }

    byte @Nullable [] row() {
        return row;
    }

    PageEntry withRow(byte[] json) {
        return new PageEntry(storedKey, suffixStart, value, json);
    }
}
