package io.sidekey.cli.dev;

import ch.qos.logback.classic.LoggerContext;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.slf4j.LoggerFactory;

/**
 * Turns Ctrl-C and SIGTERM into an interrupt of the thread that made it, and holds the JVM's exit until it is closed.
 * So one thread starts and stops everything, at whatever moment the signal comes.
 */
final class StopSignal implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private final Thread owner = Thread.currentThread();
    private final CountDownLatch received = new CountDownLatch(1);
    private final CountDownLatch closed = new CountDownLatch(1);
    private boolean interruptible = true;

    StopSignal() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::deliver, "stop-signal"));
    }

    void await() throws InterruptedException {
        received.await();
    }

    boolean wasReceived() {
        return received.getCount() == 0;
    }

    /** Lets the owner clean up in peace. */
    synchronized void stopInterrupting() {
        interruptible = false;
        Thread.interrupted();
    }

    @Override
    public void close() {
        closed.countDown();
    }

    private void deliver() {
        // A terminal sends Ctrl-C to PostgreSQL too, and the services' complaints at losing it mean nothing.
        ((LoggerContext) LoggerFactory.getILoggerFactory()).stop();
        received.countDown();
        synchronized (this) {
            if (interruptible) {
                owner.interrupt();
            }
        }
        if (!Uninterruptibles.awaitUninterruptibly(closed, PATIENCE)) {
            System.err.println("Some parts did not stop in time. The next start recovers their data.");
        }
    }
}
