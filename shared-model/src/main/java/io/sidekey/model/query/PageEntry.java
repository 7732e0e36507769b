package io.sidekey.model.query;

import io.sidekey.model.entry.RowRef;
import java.util.Arrays;

/** One entry of an answer. */
public final class PageEntry {
    private static final byte[] NOTHING = new byte[0];

    private final RowRef ref;
    private final Position position;
    private final int suffixStart;
    private final byte[] value;
    private final byte[] rowMembers;

    PageEntry(Position position, int suffixStart, byte[] value) {
        this(position, suffixStart, value, NOTHING);
    }

    private PageEntry(Position position, int suffixStart, byte[] value, byte[] rowMembers) {
        this.ref = RowRef.fromKeySuffix(position.storedKey(), suffixStart);
        this.position = position;
        this.suffixStart = suffixStart;
        this.value = value;
        this.rowMembers = rowMembers;
    }

    public String source() {
        return ref.source();
    }

    public String id() {
        return ref.id();
    }

    public RowRef ref() {
        return ref;
    }

    /** The entry's key as it was made, without the row's suffix. */
    public byte[] key() {
        return Arrays.copyOf(position.storedKey(), suffixStart);
    }

    Position position() {
        return position;
    }

    byte[] value() {
        return value;
    }

    /** As {@link FetchedRow#members} gives them; empty without {@code fetch}. */
    byte[] rowMembers() {
        return rowMembers;
    }

    PageEntry withRow(FetchedRow row) {
        return new PageEntry(position, suffixStart, value, row.members());
    }
}
