package io.sidekey.projector.build;

import io.sidekey.model.Documents;
import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.key.KeyRange;
import io.sidekey.model.query.EntryScan;
import io.sidekey.topics.Ticket;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Supplier;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * One partition of a build's store, from when its task has restored it until the task closes. The task's thread writes,
 * and any thread may read. Writes that the store has not yet committed are safe to read, since Kafka has committed them.
 */
final class IndexPartition {
    private final int number;
    private final int gates;
    private final KeyValueStore<byte[], byte[]> store;
    private final Map<String, Map<Integer, Ticket>> marksByGate = new HashMap<>();
    private final Map<String, Ticket> passed = new ConcurrentHashMap<>();
    private final ReadWriteLock closing = new ReentrantReadWriteLock();
    private final Lock writing = new ReentrantLock();
    private volatile boolean closed;
    private volatile long position = -1;
    private volatile long target = Long.MAX_VALUE;

    IndexPartition(int number, int gates, KeyValueStore<byte[], byte[]> store) {
        this.number = number;
        this.gates = gates;
        this.store = store;
        try (KeyValueIterator<byte[], byte[]> marks = store.prefixScan(StoreKeys.MARKS, new ByteArraySerializer())) {
            marks.forEachRemaining(mark -> note(mark.key, mark.value));
        }
    }

    int number() {
        return number;
    }

    KeyValueStore<byte[], byte[]> store() {
        return store;
    }

    boolean needsTarget() {
        return target == Long.MAX_VALUE;
    }

    /**
     * Restoring stops at the committed offset. Up to the topic's end at that time, compaction may have dropped records
     * whose successors are still to come, and an earlier owner may have answered from further on.
     */
    void catchUpTo(long endOffset) {
        target = endOffset;
    }

    boolean isServable() {
        return !closed && position >= target;
    }

    void reached(long offset, byte[] markKey, byte[] value) {
        note(markKey, value);
        position = offset + 1;
    }

    /** The newest ticket whose mark has come from every gate; null if there is none yet. */
    @Nullable
    Ticket passed(String source) {
        return passed.get(source);
    }

    private void note(byte[] markKey, byte[] value) {
        String source = StoreKeys.sourceOfMark(markKey);
        if (source.equals(StoreKeys.HEARTBEAT)) {
            return;
        }
        Map<Integer, Ticket> marks = marksByGate.computeIfAbsent(source, name -> new HashMap<>());
        marks.put(StoreKeys.gateOfMark(markKey), Documents.read(value, Ticket.class));
        if (marks.size() >= gates) {
            passed.put(source, Collections.min(marks.values(), Comparator.comparingLong(Ticket::number)));
        }
    }

    void put(byte[] key, byte @Nullable [] value) {
        writing.lock();
        try {
            store.put(key, value);
        } finally {
            writing.unlock();
        }
    }

    List<EntryScan> scan(int index, List<KeyRange> ranges, boolean reverse) {
        return whileOpen(() -> openTogether(index, ranges, reverse));
    }

    /** Each iterator takes its own snapshot, so no write may come between two of them. */
    private List<EntryScan> openTogether(int index, List<KeyRange> ranges, boolean reverse) {
        if (ranges.size() == 1) {
            return List.of(new StoreScan(this, index, ranges.get(0), reverse));
        }
        List<EntryScan> scans = new ArrayList<>();
        writing.lock();
        try {
            ranges.forEach(range -> scans.add(new StoreScan(this, index, range, reverse)));
            return scans;
        } catch (RuntimeException e) {
            scans.forEach(EntryScan::close);
            throw e;
        } finally {
            writing.unlock();
        }
    }

    /** Keeps the store from closing under one step of a read, which would free memory that the step still uses. */
    <T> T whileOpen(Supplier<T> step) {
        Lock reading = closing.readLock();
        reading.lock();
        try {
            if (closed) {
                throw new SidekeyException(
                        ErrorCode.INDEX_NOT_READY, "A partition of the index closed during the read. Try again.");
            }
            return step.get();
        } finally {
            reading.unlock();
        }
    }

    /** A store that closes has closed its iterators itself. */
    void release(KeyValueIterator<byte[], byte[]> iterator) {
        Lock reading = closing.readLock();
        reading.lock();
        try {
            if (!closed) {
                iterator.close();
            }
        } finally {
            reading.unlock();
        }
    }

    void close() {
        closing.writeLock().lock();
        try {
            closed = true;
        } finally {
            closing.writeLock().unlock();
        }
    }
}
