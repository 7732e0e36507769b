package io.sidekey.relay;

import io.sidekey.topics.Timer;
import java.time.Duration;

/**
 * Tells whether a source is busy. The log wakes a sender and a reader for every commit, while a pass over the table
 * takes many commits at once. So under steady writes the table costs less, and has the lower lag.
 */
final class Traffic {
    private static final Duration WINDOW = Duration.ofSeconds(2);
    private static final int BUSY_ROWS_PER_SECOND = 200;

    /** Taking a slot costs about a second of work, so a short lull is not worth it. */
    private static final Duration LULL = Duration.ofSeconds(30);

    private final Timer window = Timer.after(WINDOW);
    private final Timer quiet = new Timer();
    private long rows;

    void count(int more) {
        if (window.isDue()) {
            rows = 0;
            window.restart(WINDOW);
        }
        rows += more;
        if (rows >= BUSY_ROWS_PER_SECOND * WINDOW.toSeconds()) {
            quiet.restart(LULL);
        }
    }

    boolean isBusy() {
        return !quiet.isDue();
    }
}
