package io.sidekey.client;

import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/** The clocks and the sleep that retries use. */
interface Time {
    default Instant now() {
        return Instant.now();
    }

    /** For deadlines, which a change of the wall clock must not move. */
    default long nanos() {
        return System.nanoTime();
    }

    default void sleep(Duration pause) throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(pause.toNanos());
    }
}
