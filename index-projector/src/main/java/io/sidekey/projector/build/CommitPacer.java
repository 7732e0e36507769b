package io.sidekey.projector.build;

import java.time.Duration;

/**
 * Decides when the gates on one thread ask for a commit. Their output is invisible until then, but each commit stops
 * the thread for several round trips. So gates that keep up commit as soon as they run out of records, and gates that
 * are behind leave it to the long interval. Times are epoch milliseconds.
 */
final class CommitPacer {
    static final Duration TICK = Duration.ofMillis(4);
    static final Duration WHEN_BEHIND = Duration.ofMillis(500);

    /** Judged by the relay's clock against this node's, so a skew between them costs speed, and nothing else. */
    private static final long BEHIND_MILLIS = 250;

    private static final long IDLE_MILLIS = 2;
    private static final long BATCH_MILLIS = 20;
    private static final long NOTHING = Long.MAX_VALUE;

    private long firstUncommittedAt = NOTHING;
    private long lastProcessedAt;
    private boolean behind;

    void processed(long sentAt, long now) {
        firstUncommittedAt = Math.min(firstUncommittedAt, now);
        lastProcessedAt = now;
        behind = now - sentAt > BEHIND_MILLIS;
    }

    /** A batch is timed from its first record. If commits counted too, a slow one would leave room for just one. */
    boolean shouldCommit(long now) {
        long idle = now - lastProcessedAt;
        boolean due = behind ? idle >= 5 * BATCH_MILLIS : idle >= IDLE_MILLIS || now - firstUncommittedAt >= BATCH_MILLIS;
        if (!due || firstUncommittedAt == NOTHING) {
            return false;
        }
        firstUncommittedAt = NOTHING;
        return true;
    }
}
