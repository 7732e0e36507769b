package io.sidekey.projector;

import com.google.common.base.Throwables;
import io.sidekey.model.SidekeyException;
import io.sidekey.projector.build.Node;
import io.sidekey.projector.build.RunningBuild;
import io.sidekey.topics.Build;
import io.sidekey.topics.Catalog;
import io.sidekey.topics.CatalogTopic;
import io.sidekey.topics.Timer;
import io.sidekey.topics.Worker;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the catalog: runs its live builds, declares each ready once it has every row, and stops the retired. */
final class Builds implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Builds.class);
    private static final Duration TICK = Duration.ofMillis(100);
    private static final Duration RESTART_PAUSE = Duration.ofSeconds(5);

    private final Node node;
    private final Producer<byte[], byte[]> producer;
    private final Map<Long, RunningBuild> running = new ConcurrentHashMap<>();
    private final Map<Long, String> problems = new ConcurrentHashMap<>();
    private final Map<Long, Timer> restarts = new HashMap<>();
    private volatile @Nullable Catalog catalog;

    Builds(Node node, Producer<byte[], byte[]> producer) {
        this.node = node;
        this.producer = producer;
    }

    /** Null until it has been read. */
    @Nullable
    Catalog catalog() {
        return catalog;
    }

    @Nullable
    RunningBuild running(Build build) {
        return running.get(build.number());
    }

    /** Why the build last stopped, until it answers again. */
    @Nullable
    String problem(Build build) {
        return problems.get(build.number());
    }

    void follow(Worker worker) {
        try (CatalogTopic topic = new CatalogTopic(node.kafka())) {
            for (Catalog now = topic.catchUp(); worker.running(); ) {
                catalog = now;
                worker.reportHealthy();
                now.retired().forEach(this::stop);
                boolean switched = false;
                for (Build build : now.live()) {
                    switched |= tend(build, now);
                }
                now = switched ? topic.catchUp() : topic.poll(TICK);
            }
        }
    }

    /** Returns whether the build became ready. */
    private boolean tend(Build build, Catalog now) {
        RunningBuild run = running(build);
        if (run == null) {
            start(build);
            return false;
        }
        Throwable failure = run.failure();
        if (failure != null) {
            stop(build);
            report(build, String.valueOf(Throwables.getRootCause(failure)));
            return false;
        }
        run.setTargets();
        if (run.wholeView() != null) {
            problems.remove(build.number());
            run.noteCurrent();
        }
        if (now.serves(build)
                || !run.hasEveryRow()
                || !mayReplace(run, now.serving(build.entity().name()))) {
            return false;
        }
        CatalogTopic.write(node.kafka(), producer, CatalogTopic.Fact.READY, build);
        LOG.info("The indexes of '{}' are ready: {}.", build.entity().name(), String.join(", ", build.indexNames()));
        return true;
    }

    /** A build that keeps failing is not waited for. */
    private boolean mayReplace(RunningBuild next, @Nullable Build serving) {
        if (serving == null || problem(serving) != null) {
            return true;
        }
        RunningBuild current = running(serving);
        return current != null && next.hasReached(current);
    }

    private void start(Build build) {
        if (restarts.getOrDefault(build.number(), new Timer()).isDue()) {
            try {
                running.put(build.number(), new RunningBuild(build, node));
            } catch (SidekeyException | KafkaException e) {
                report(build, String.valueOf(e.getMessage()));
            }
        }
    }

    private void report(Build build, String problem) {
        if (!problem.equals(problems.put(build.number(), problem))) {
            LOG.warn(
                    "The indexes of '{}' have stopped, and will be started again. {}",
                    build.entity().name(),
                    problem);
        }
        restarts.put(build.number(), Timer.after(RESTART_PAUSE));
    }

    private void stop(Build build) {
        RunningBuild run = running(build);
        if (run != null) {
            run.close();
            running.remove(build.number());
        }
    }

    @Override
    public void close() {
        running.values().parallelStream().forEach(RunningBuild::close);
    }
}
