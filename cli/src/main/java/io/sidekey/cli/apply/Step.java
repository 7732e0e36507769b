package io.sidekey.cli.apply;

import java.time.Duration;
import java.util.function.Consumer;

/** One change of a plan. Each is safe to leave at, since the next plan holds just the ones that remain. */
record Step(String description, Action action) {
    /** Makes the change. One that waits for a table's lock says so to {@code onWait}. */
    interface Action {
        void run(Duration lockPatience, Consumer<String> onWait) throws InterruptedException;
    }

    static Step of(String description, Runnable action) {
        return new Step(description, (patience, onWait) -> action.run());
    }
}
