package io.sidekey.cli.apply;

import io.sidekey.cli.Terminal;
import io.sidekey.cli.config.Configuration;
import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.definition.EntityDefinition;
import io.sidekey.topics.Catalog;
import io.sidekey.topics.CatalogTopic;
import io.sidekey.topics.Kafka;
import io.sidekey.topics.Timer;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/** What {@code apply} would change, with the connections to do it. Every check has passed before anything is changed. */
public final class Plan implements AutoCloseable {
    private static final Duration REMINDER = Duration.ofSeconds(10);

    /** The plan as {@code --json} prints it. */
    public record Summary(List<String> changes, List<String> drops, List<String> notes) {}

    private final Connections sources = new Connections();
    private final Kafka kafka;
    private final Producer<byte[], byte[]> producer;
    private final Planner.Outline outline;

    public Plan(Configuration configuration) {
        kafka = new Kafka(configuration.kafka());
        producer = kafka.producer();
        try {
            sources.open(configuration.sources());
            List<EntityDefinition> entities = configuration.resolve(sources);
            outline = new Planner(kafka, producer, configuration.topics(), entities).plan(sources.all());
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    public Summary summary() {
        return new Summary(outline.steps().stream().map(Step::description).toList(), outline.drops(), outline.notes());
    }

    public void print(PrintWriter out) {
        out.println(outline.steps().isEmpty() ? "Nothing to change." : "Plan:");
        outline.steps().stream()
                .flatMap(step -> step.description().lines())
                .forEach(line -> out.println("  " + Terminal.plain(line)));
        if (!outline.drops().isEmpty()) {
            out.println("Only with --prune:");
            outline.drops().forEach(drop -> out.println("  " + drop));
        }
        outline.notes().forEach(note -> out.println(Terminal.plain(note)));
    }

    public void refuseDrops() {
        if (!outline.drops().isEmpty()) {
            throw new SidekeyException(
                    ErrorCode.INVALID_CONFIGURATION,
                    "Nothing was changed, because the plan would %s. If that is meant, run 'sidekey apply --prune'."
                            .formatted(String.join("; ", outline.drops())));
        }
    }

    public void run(Duration lockPatience, PrintWriter out) throws InterruptedException {
        for (Step step : outline.steps()) {
            step.action()
                    .run(
                            lockPatience,
                            reason -> out.println(
                                    Terminal.plain("Waiting, because %s: %s".formatted(reason, step.description()))));
        }
        if (!outline.steps().isEmpty()) {
            out.println("Applied.");
        }
    }

    /** With no timeout, it waits for as long as it takes. */
    public void awaitIndexes(@Nullable Duration timeout, PrintWriter out) {
        Timer deadline = timeout == null ? null : Timer.after(timeout);
        Timer reminder = new Timer();
        try (CatalogTopic topic = new CatalogTopic(kafka)) {
            for (Catalog now = topic.catchUp(); !now.loading().isEmpty(); now = topic.poll(Duration.ofMillis(200))) {
                String loading = now.loading().stream()
                        .map(build -> build.entity().name())
                        .distinct()
                        .collect(Collectors.joining(", "));
                if (deadline != null && deadline.isDue()) {
                    throw new SidekeyException(
                            ErrorCode.TIMED_OUT,
                            "The indexes of %s are not ready yet. They need a running relay and projector; 'sidekey status' shows their progress."
                                    .formatted(loading));
                }
                if (reminder.isDue()) {
                    out.printf("Waiting for the relay and the projector to load %s.%n", loading);
                    reminder.restart(REMINDER);
                }
            }
        }
        out.println("Every index is ready.");
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        kafka.close();
        sources.close();
    }
}
