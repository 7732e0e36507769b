package io.sidekey.projector;

import java.util.concurrent.TimeUnit;

/** Wakes the readers that wait for a mark. */
final class ProgressSignal {
    private volatile long announcements;

    synchronized void announce() {
        announcements = announcements + 1;
        notifyAll();
    }

    /** Read before looking at the marks, so that one which arrives meanwhile is not slept through. */
    long count() {
        return announcements;
    }

    /** Returns false if the deadline, in {@link System#nanoTime} terms, has passed. */
    synchronized boolean awaitAfter(long count, long deadline) throws InterruptedException {
        for (long left = deadline - System.nanoTime(); left > 0; left = deadline - System.nanoTime()) {
            if (announcements != count) {
                return true;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return false;
    }
}
