package io.sidekey.model.entry;

import io.sidekey.model.json.ByteBuilder;
import io.sidekey.model.key.TextKeys;

/** Which row of an entity is meant. */
public record RowRef(String source, String id) {
    /** What follows an entry's key in a store. It orders equal keys by source, then id, in byte order. */
    public byte[] keySuffix() {
        return ByteBuilder.concat(TextKeys.encode(source), TextKeys.encode(id));
    }

    /** Reads the suffix that fills a stored key from {@code start} on. */
    public static RowRef fromKeySuffix(byte[] storedKey, int start) {
        int idStart = TextKeys.end(storedKey, start);
        return new RowRef(
                TextKeys.decode(storedKey, start, idStart), TextKeys.decode(storedKey, idStart, storedKey.length));
    }
}
