package io.sidekey.benchmarks;

import io.sidekey.cli.dev.Ports;
import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Http;
import io.sidekey.tests.harness.Launcher;
import io.sidekey.tests.harness.Service;
import io.sidekey.tests.harness.Waiting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/** A relay and a projector, each a process started by the launcher. */
final class Pipeline {
    private static final Duration LONGEST = Duration.ofHours(1);

    private final Deployment deployment;
    private final Service relay;
    private final Service projector;

    /** Returns with the indexes ready and empty. */
    Pipeline(Deployment deployment) {
        this.deployment = deployment;
        deployment.onEveryShard(Workload.TABLE).configure(Workload.DEFINITIONS).apply();
        // The tests' launcher holds the JIT back, for quick starts.
        Launcher defaults =
                deployment.launcher().with("SIDEKEY_JAVA_OPTS", System.getenv().getOrDefault("SIDEKEY_JAVA_OPTS", ""));
        relay = deployment.start(defaults, Ports.free(), "relay");
        projector = deployment.start(defaults, deployment.http().port(), "projector");
        awaitCaughtUp();
    }

    void stop() {
        relay.stop();
        projector.stop();
    }

    /** Returns once all that was committed can be queried. */
    void start() {
        relay.start();
        projector.start();
        awaitCaughtUp();
    }

    void awaitCaughtUp() {
        Map<String, Object> everyPartition = Map.of("scan", true, "limit", 1, "consistent", true, "timeout_ms", 60_000);
        Waiting.await("the indexes to catch up")
                .atMost(LONGEST)
                .ignoreException(Http.NoAnswer.class)
                .until(() -> deployment.http().query("by_title", everyPartition).status() == 200);
    }

    void addUsage(Figures figures) throws IOException {
        figures.add("Relay, CPU seconds", cpuSeconds(relay));
        figures.add("Projector, CPU seconds", cpuSeconds(projector));
        figures.add("Relay, peak resident MiB", mebibytes(relay, "VmHWM"));
        figures.add("Projector, peak resident MiB", mebibytes(projector, "VmHWM"));
    }

    double projectorMebibytes() throws IOException {
        return mebibytes(projector, "VmRSS");
    }

    private static double cpuSeconds(Service service) {
        return service.process().info().totalCpuDuration().orElseThrow().toMillis() / 1000.0;
    }

    private static double mebibytes(Service service, String field) throws IOException {
        return Files.readAllLines(Path.of("/proc/" + service.process().pid() + "/status")).stream()
                .filter(line -> line.startsWith(field))
                .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024.0)
                .sum();
    }
}
