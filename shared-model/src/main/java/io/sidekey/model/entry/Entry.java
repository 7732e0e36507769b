package io.sidekey.model.entry;

import java.util.Arrays;
import java.util.HexFormat;

/**
 * One line of an index. Nobody may change its arrays.
 *
 * @param key the encoded partition key and sort key, without {@link RowRef#keySuffix}
 * @param value as {@link EntryValues} describes it
 */
@SuppressWarnings("ArrayRecordComponent") // Equality is by content, and the hot path cannot afford copies.
public record Entry(int partition, byte[] key, byte[] value) {
    @Override
    public boolean equals(Object other) {
        return other instanceof Entry entry
                && partition == entry.partition
                && Arrays.equals(key, entry.key)
                && Arrays.equals(value, entry.value);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(key);
    }

    @Override
    public String toString() {
        return partition + ":" + HexFormat.of().formatHex(key);
    }
}
