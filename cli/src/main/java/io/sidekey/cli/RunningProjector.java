package io.sidekey.cli;

import io.sidekey.http.HttpServer;
import io.sidekey.projector.Projector;

/** A projector and its listener. */
public final class RunningProjector implements AutoCloseable {
    private static final long POLL_MILLIS = 50;

    private final Projector projector;
    private final HttpServer server;

    RunningProjector(Projector projector, HttpServer server) {
        this.projector = projector;
        this.server = server;
    }

    public int port() {
        return server.port();
    }

    /** Returns once every index answers by its newest definition. */
    public void awaitIndexes() throws InterruptedException {
        while (!projector.problems().isEmpty() || !projector.catalog().loading().isEmpty()) {
            Thread.sleep(POLL_MILLIS);
        }
    }

    @Override
    public void close() {
        try (projector) {
            server.close();
        }
    }
}
