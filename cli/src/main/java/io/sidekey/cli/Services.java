package io.sidekey.cli;

import io.sidekey.cli.apply.Plan;
import io.sidekey.cli.config.Configuration;
import io.sidekey.http.ProjectorRoutes;
import io.sidekey.projector.Projector;
import io.sidekey.relay.Relay;
import java.io.PrintWriter;
import java.nio.file.Path;

/** Starts Sidekey's parts from a configuration, for their own commands and for {@code dev}. */
public final class Services {
    private Services() {}

    public static void apply(Configuration configuration, boolean prune, PrintWriter out) throws InterruptedException {
        try (Plan plan = new Plan(configuration)) {
            if (!prune) {
                plan.refuseDrops();
            }
            plan.print(out);
            plan.run(ApplyCommand.LOCK_PATIENCE, out);
        }
    }

    /** Blocks until the JVM exits, which waits for {@code stop}. */
    static void runUntilStopped(Runnable stop) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(stop, "stop"));
        Thread.currentThread().join();
    }

    public static Relay startRelay(Configuration configuration) {
        return new Relay(configuration.kafka(), configuration.sources(), configuration.relay());
    }

    public static RunningProjector startProjector(Configuration configuration, Path data, int port) {
        Projector projector =
                new Projector(configuration.kafka(), configuration.sources(), configuration.projector(), data);
        try {
            return new RunningProjector(projector, ProjectorRoutes.serve(projector, configuration.http(), port));
        } catch (RuntimeException e) {
            projector.close();
            throw e;
        }
    }
}
