package io.sidekey.benchmarks;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Moments at a fixed rate. One that is missed is not skipped, so a stall counts against all that it delays. */
final class Schedule {
    private final long start = System.nanoTime();
    private final long intervalNanos;
    private final AtomicLong taken = new AtomicLong();

    Schedule(int perSecond) {
        intervalNanos = Duration.ofSeconds(1).toNanos() / perSecond;
    }

    /** Waits for the next moment that no other thread has taken, and returns it. */
    long awaitNext() {
        long moment = start + taken.getAndIncrement() * intervalNanos;
        for (long left; (left = moment - System.nanoTime()) > 0; ) {
            LockSupport.parkNanos(left);
        }
        return moment;
    }

    static double millisSince(long moment) {
        return (System.nanoTime() - moment) / 1e6;
    }
}
