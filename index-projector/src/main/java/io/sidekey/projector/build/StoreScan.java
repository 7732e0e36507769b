package io.sidekey.projector.build;

import io.sidekey.model.key.KeyRange;
import io.sidekey.model.query.EntryScan;
import java.util.Arrays;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;

/** Walks a key range of one index in one partition's store. */
final class StoreScan implements EntryScan {
    private static final byte[] NONE = {};

    private final IndexPartition partition;
    private final byte[] end;
    private final KeyValueIterator<byte[], byte[]> iterator;
    private byte[] key = NONE;
    private byte[] value = NONE;

    StoreScan(IndexPartition partition, int index, KeyRange range, boolean reverse) {
        byte[] start = StoreKeys.entry(index, range.from(), NONE);
        this.partition = partition;
        this.end = StoreKeys.entry(index, range.to(), NONE);
        this.iterator = reverse
                ? partition.store().reverseRange(start, end)
                : partition.store().range(start, end);
    }

    @Override
    public boolean next() {
        return partition.whileOpen(this::advance);
    }

    private boolean advance() {
        while (iterator.hasNext()) {
            KeyValue<byte[], byte[]> entry = iterator.next();
            // The store's ranges include their end.
            if (!Arrays.equals(entry.key, end)) {
                key = Arrays.copyOfRange(entry.key, StoreKeys.PREFIX_BYTES, entry.key.length);
                value = entry.value;
                return true;
            }
        }
        return false;
    }

    @Override
    public byte[] key() {
        return key;
    }

    @Override
    public byte[] value() {
        return value;
    }

    @Override
    public void close() {
        partition.release(iterator);
    }
}
