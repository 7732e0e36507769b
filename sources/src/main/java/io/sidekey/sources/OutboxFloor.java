package io.sidekey.sources;

import java.util.HashMap;
import java.util.Map;

/**
 * Knows below which sequence number a pass over the outbox cannot find a row. While any transaction stays open,
 * PostgreSQL keeps the pruned rows, and a pass from the start would wade through all of them.
 *
 * <p>The highest number seen is no such floor, since a lower one may be committed later. So it notes, for each
 * running transaction, a number below all that it can have drawn, and goes back there once that transaction ends.
 */
final class OutboxFloor {
    private final Map<Integer, Long> ofRunning = new HashMap<>();

    /** Holds for the transactions that the last snapshot did not list, because they were too young. */
    private long ofUnlisted = Long.MIN_VALUE;

    private long highestSeen = Long.MIN_VALUE;

    /** Every row that this snapshot sees, and that no earlier pass saw, has a higher number. */
    long under(Snapshot snapshot) {
        long floor = ofUnlisted;
        for (Map.Entry<Integer, Long> transaction : ofRunning.entrySet()) {
            if (snapshot.hasEnded(transaction.getKey())) {
                floor = Math.min(floor, transaction.getValue());
            }
        }
        return floor;
    }

    /**
     * For a pass that found rows and reached the table's end. Its own transaction must then take an id and commit.
     * That makes the next snapshot list every transaction that has drawn a number by now and is still running.
     */
    void passed(Snapshot snapshot, long highest) {
        ofRunning.keySet().retainAll(snapshot.running());
        snapshot.running().forEach(transaction -> ofRunning.putIfAbsent(transaction, ofUnlisted));
        ofUnlisted = highestSeen;
        highestSeen = Math.max(highestSeen, highest);
    }
}
