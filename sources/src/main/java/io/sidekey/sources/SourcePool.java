package io.sidekey.sources;

import io.sidekey.model.settings.SourceSettings;
import java.time.Duration;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/**
 * Lends connections to one source for reads, and opens each when it is first needed. Thread-safe.
 *
 * <p>It connects on the caller's thread, so a source that is down is reported at once, in the driver's words. General
 * pools such as HikariCP connect in the background, and make every caller wait out a timeout instead.
 */
public final class SourcePool implements AutoCloseable {
    private final SourceSettings settings;
    private final Duration statementTimeout;
    private final Semaphore turns;
    private final Deque<Source> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    public SourcePool(SourceSettings settings, int connections, Duration statementTimeout) {
        Map<String, String> properties = new HashMap<>(settings.properties());
        // The server's own timeout should come first. This one frees a connection to a host that has gone silent.
        properties.putIfAbsent("socketTimeout", Long.toString(2 * statementTimeout.toSeconds()));
        this.settings = new SourceSettings(settings.name(), settings.jdbcUrl(), properties);
        this.statementTimeout = statementTimeout;
        this.turns = new Semaphore(connections, true);
    }

    /** Waits while all connections are in use. The work runs again if its connection had died while idle. */
    public <T> T read(Function<Source, T> work) throws InterruptedException {
        turns.acquire();
        try {
            for (Source waiting; (waiting = idle.pollFirst()) != null; ) {
                try {
                    return lend(waiting, work);
                } catch (SourceException e) {
                    if (!e.isOutage()) {
                        throw e;
                    }
                }
            }
            return lend(Source.connect(settings), source -> {
                source.execute("SET statement_timeout = " + statementTimeout.toMillis());
                return work.apply(source);
            });
        } finally {
            turns.release();
        }
    }

    private <T> T lend(Source source, Function<Source, T> work) {
        T result;
        try {
            result = work.apply(source);
        } catch (RuntimeException e) {
            source.close();
            throw e;
        }
        idle.addFirst(source);
        if (closed) {
            close();
        }
        return result;
    }

    /** A connection that is in use closes when it comes back. */
    @Override
    public void close() {
        closed = true;
        for (Source waiting; (waiting = idle.pollFirst()) != null; ) {
            waiting.close();
        }
    }
}
