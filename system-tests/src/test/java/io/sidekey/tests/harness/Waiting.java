package io.sidekey.tests.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waits that are patient enough for a busy machine, and end as soon as their condition holds. */
public final class Waiting {
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private Waiting() {}

    public static ConditionFactory await(String what) {
        return Awaitility.await(what)
                .atMost(PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .dontCatchUncaughtExceptions();
    }

    /** Repeats the assertions until they pass. */
    public static void eventually(ThrowingRunnable assertions) {
        await("the assertions").untilAsserted(assertions);
    }
}
