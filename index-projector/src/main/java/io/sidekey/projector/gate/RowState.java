package io.sidekey.projector.gate;

import io.sidekey.topics.Formats;
import io.sidekey.topics.Version;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the gate remembers of one row. A deleted row keeps its version: otherwise an older change that arrives late
 * would bring the row back.
 *
 * @param indexes in the build's order; empty if the row has nothing in any index
 */
record RowState(Version version, List<InIndex> indexes) {
    /** Older than any change. */
    static final RowState UNSEEN = new RowState(new Version(-1, -1), List.of());

    private static final int HEADER_BYTES = 1 + 2 * Long.BYTES;
    private static final int INDEX_BYTES = 1 + Short.BYTES;
    static final int ENTRY_BYTES = 2 * Short.BYTES + Long.BYTES;

    /**
     * The row in one index.
     *
     * @param entries in key order
     */
    record InIndex(boolean letterOpen, List<Written> entries) {
        static final InIndex NOTHING = new InIndex(false, List.of());

        int bytes() {
            int bytes = INDEX_BYTES;
            for (Written entry : entries) {
                bytes += ENTRY_BYTES + entry.key().length;
            }
            return bytes;
        }
    }

    /** An entry that the index holds, with a fingerprint in place of its value. */
    @SuppressWarnings("ArrayRecordComponent") // Compared by the gate's merge alone.
    record Written(int partition, byte[] key, long fingerprint) {}

    InIndex index(int position) {
        return indexes.isEmpty() ? InIndex.NOTHING : indexes.get(position);
    }

    byte[] toBytes() {
        int size = HEADER_BYTES;
        for (InIndex index : indexes) {
            size += index.bytes();
        }
        ByteBuffer out = ByteBuffer.allocate(size);
        out.put((byte) Formats.CURRENT).putLong(version.epoch()).putLong(version.sequence());
        for (InIndex index : indexes) {
            out.put((byte) (index.letterOpen() ? 1 : 0))
                    .putChar((char) index.entries().size());
            for (Written entry : index.entries()) {
                out.putChar((char) entry.partition()).putChar((char) entry.key().length);
                out.put(entry.key()).putLong(entry.fingerprint());
            }
        }
        return out.array();
    }

    static RowState of(byte @Nullable [] stored) {
        if (stored == null) {
            return UNSEEN;
        }
        ByteBuffer in = ByteBuffer.wrap(stored);
        Formats.check(in.get(), "A row's state");
        Version version = new Version(in.getLong(), in.getLong());
        List<InIndex> indexes = new ArrayList<>();
        while (in.hasRemaining()) {
            boolean letterOpen = in.get() == 1;
            int count = in.getChar();
            List<Written> entries = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                int partition = in.getChar();
                byte[] key = new byte[in.getChar()];
                in.get(key);
                entries.add(new Written(partition, key, in.getLong()));
            }
            indexes.add(new InIndex(letterOpen, entries));
        }
        return new RowState(version, indexes);
    }
}
