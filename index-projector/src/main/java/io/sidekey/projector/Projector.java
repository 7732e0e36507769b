package io.sidekey.projector;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.query.Query;
import io.sidekey.model.settings.KafkaSettings;
import io.sidekey.model.settings.ProjectorSettings;
import io.sidekey.model.settings.SourceSettings;
import io.sidekey.projector.build.BuildView;
import io.sidekey.projector.build.Node;
import io.sidekey.projector.build.RunningBuild;
import io.sidekey.projector.build.StoreMemory;
import io.sidekey.projector.status.BuildHealth;
import io.sidekey.projector.status.Status;
import io.sidekey.projector.status.StatusReader;
import io.sidekey.topics.Build;
import io.sidekey.topics.Catalog;
import io.sidekey.topics.DeadLetter;
import io.sidekey.topics.DeadLetters;
import io.sidekey.topics.Kafka;
import io.sidekey.topics.Tickets;
import io.sidekey.topics.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.kafka.clients.producer.Producer;

/** The projector service. Its definitions come from the catalog alone. Thread-safe. */
public final class Projector implements AutoCloseable {
    private final Kafka kafka;
    private final Producer<byte[], byte[]> producer;
    private final StoreMemory memory;
    private final List<SourceSettings> sources;
    private final Builds builds;
    private final Fetcher fetcher;
    private final Queries queries;
    private final Worker follower;
    private final List<Worker> workers;

    public Projector(KafkaSettings kafkaSettings, List<SourceSettings> sources, ProjectorSettings settings, Path data) {
        String id = nodeId(data);
        this.sources = sources;
        kafka = new Kafka(kafkaSettings);
        producer = kafka.producer();
        memory = new StoreMemory(settings.memoryBytes());
        Barriers barriers = new Barriers();
        Node node = new Node(id, kafka, data.resolve("stores"), settings.threads(), memory, barriers::announceProgress);
        builds = new Builds(node, producer);
        fetcher = new Fetcher(sources);
        queries = new Queries(builds, this::catalog, barriers, fetcher);
        follower = Worker.start("builds", builds::follow);
        workers = List.of(
                follower,
                Worker.start("sweeper", new Sweeper(node, producer, builds)::run),
                Worker.start(
                        "barrier-tickets", worker -> barriers.takeTickets(worker, () -> Tickets.take(kafka, producer))),
                Worker.start("barrier-marks", barriers::watchMarks));
    }

    /** Gives the answer as JSON. It reads and fetches on the executor, and holds none of its threads while it waits. */
    public CompletableFuture<byte[]> query(String index, Query query, Executor executor) {
        return queries.answer(index, query, executor);
    }

    public Catalog catalog() {
        Catalog catalog = builds.catalog();
        if (catalog == null) {
            throw new SidekeyException(
                    ErrorCode.INDEX_NOT_READY,
                    "The projector has not read the catalog yet. "
                            + follower.problem().orElse("Try again."));
        }
        return catalog;
    }

    /** What keeps this node from answering for the indexes that are ready; empty if nothing does. */
    public List<String> problems() {
        Catalog catalog = builds.catalog();
        if (catalog == null) {
            return List.of(follower.problem().orElse("Starting."));
        }
        return catalog.live().stream()
                .filter(build -> catalog.serves(build) && health(build).asOf() == null)
                .map(build -> "The indexes of '%s' are being restored."
                        .formatted(build.entity().name()))
                .toList();
    }

    public Status status() {
        return new StatusReader(kafka, sources).read(catalog(), this::health);
    }

    public List<DeadLetter> deadLetters() {
        return DeadLetters.open(kafka, catalog());
    }

    private BuildHealth health(Build build) {
        RunningBuild run = builds.running(build);
        BuildView view = run == null ? null : run.wholeView();
        return new BuildHealth(view == null ? null : view.asOf(build.entity().sources()), builds.problem(build));
    }

    private static String nodeId(Path data) {
        Path file = data.resolve("node-id");
        try {
            if (!Files.exists(file) || Files.size(file) == 0) {
                Files.createDirectories(data);
                Files.writeString(file, UUID.randomUUID().toString());
            }
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new SidekeyException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "The data folder %s cannot be used: %s. Name another with --data.".formatted(data, e),
                    e);
        }
    }

    @Override
    public void close() {
        Worker.stopAll(workers);
        fetcher.close();
        builds.close();
        producer.close(Duration.ZERO);
        kafka.close();
        memory.close();
    }
}
