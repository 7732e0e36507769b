package io.sidekey.topics;

import java.time.Duration;

/** Tells when an interval has passed, on a clock that never jumps. Not thread-safe. */
public final class Timer {
    private long due = System.nanoTime();

    public static Timer after(Duration delay) {
        Timer timer = new Timer();
        timer.restart(delay);
        return timer;
    }

    /** A new timer is due at once. */
    public boolean isDue() {
        return System.nanoTime() - due >= 0;
    }

    /** Negative once it is due. */
    public Duration remaining() {
        return Duration.ofNanos(due - System.nanoTime());
    }

    public void restart(Duration delay) {
        due = System.nanoTime() + delay.toNanos();
    }
}
