package io.sidekey.projector.build;

import java.time.Duration;

/**
 * Decides when a gate asks for a commit. Its output is invisible until then, but each commit stops the thread for
 * several round trips. So a gate that keeps up commits at once, and one that is behind leaves it to the long interval.
 */
final class CommitPacer {
    static final Duration TICK = Duration.ofMillis(10);
    static final Duration WHEN_BEHIND = Duration.ofMillis(500);

    /** Judged by the relay's clock against this node's, so a skew between them costs speed, and nothing else. */
    private static final long BEHIND_MILLIS = 250;

    private boolean uncommitted;
    private boolean busy;
    private long lastSentAt;

    void processed(long sentAt) {
        uncommitted = true;
        busy = true;
        lastSentAt = sentAt;
    }

    /** Called every tick. */
    boolean shouldCommit(long now) {
        boolean behind = busy && now - lastSentAt > BEHIND_MILLIS;
        boolean commit = uncommitted && !behind;
        uncommitted &= !commit;
        busy = false;
        return commit;
    }
}
