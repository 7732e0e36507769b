package io.sidekey.projector.status;

import io.sidekey.model.SidekeyException;
import io.sidekey.model.settings.SourceSettings;
import io.sidekey.sources.Backlog;
import io.sidekey.sources.Source;
import io.sidekey.topics.Build;
import io.sidekey.topics.Catalog;
import io.sidekey.topics.DeadLetters;
import io.sidekey.topics.Kafka;
import io.sidekey.topics.RelayProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers a {@link Status} from the sources and from Kafka. */
public final class StatusReader {
    private final Kafka kafka;
    private final List<SourceSettings> sources;

    public StatusReader(Kafka kafka, List<SourceSettings> sources) {
        this.kafka = kafka;
        this.sources = sources;
    }

    public Status read(Catalog catalog, Function<Build, BuildHealth> health) {
        Map<String, RelayProgress> relays = RelayProgress.readBySource(kafka);
        // A thread each, so that sources which do not answer cost one timeout between them.
        List<CompletableFuture<Status.OfSource>> asked = sources.stream()
                .map(source -> CompletableFuture.supplyAsync(
                        () -> source(source, relays.get(source.name())), task -> new Thread(task, "status").start()))
                .toList();
        Map<String, Long> letters = DeadLetters.countByIndex(kafka, catalog);
        List<Status.OfIndex> indexes = new ArrayList<>();
        for (String index : catalog.indexNames()) {
            Build build = catalog.buildOf(index);
            Build next = catalog.newest(build.entity().name());
            Status.Progress progress = next == null || catalog.serves(next) ? null : progress(next, relays);
            indexes.add(index(
                    index,
                    build,
                    catalog.serves(build),
                    withProblemOf(next, health.apply(build), health),
                    progress,
                    letters.getOrDefault(index, 0L)));
        }
        return new Status(
                kafka.names().namespace(),
                Stream.concat(asked.stream().map(CompletableFuture::join), unlistedSources(catalog))
                        .toList(),
                indexes);
    }

    /** A successor that keeps failing is the index's problem too. */
    private static BuildHealth withProblemOf(
            @Nullable Build next, BuildHealth own, Function<Build, BuildHealth> health) {
        return own.problem() != null || next == null
                ? own
                : new BuildHealth(own.asOf(), health.apply(next).problem());
    }

    private Stream<Status.OfSource> unlistedSources(Catalog catalog) {
        List<String> listed = sources.stream().map(SourceSettings::name).toList();
        return catalog.live().stream()
                .flatMap(build -> build.entity().sources().stream())
                .distinct()
                .filter(name -> !listed.contains(name))
                .map(name -> new Status.OfSource(
                        name,
                        "unknown",
                        null,
                        null,
                        List.of(),
                        List.of(
                                "Source '%s' is not in this service's file. Add it to the relay's and the projector's, and restart them."
                                        .formatted(name))));
    }

    private static Status.OfIndex index(
            String name,
            Build build,
            boolean serves,
            BuildHealth health,
            Status.@Nullable Progress progress,
            long letters) {
        Instant asOf = serves ? health.asOf() : null;
        return new Status.OfIndex(
                name,
                build.entity().name(),
                !serves ? "building" : asOf == null ? "unavailable" : "ready",
                asOf == null ? null : asOf.toString(),
                asOf == null ? null : Duration.between(asOf, Instant.now()).toMillis() / 1000.0,
                progress,
                letters,
                health.problem());
    }

    private Status.OfSource source(SourceSettings settings, @Nullable RelayProgress relay) {
        Backlog backlog;
        try (Source source = Source.connect(settings)) {
            backlog = Backlog.of(source, kafka.names().namespace());
        } catch (SidekeyException e) {
            return new Status.OfSource(settings.name(), "unknown", null, null, List.of(), List.of(e.getMessage()));
        }
        List<String> notes = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        String mode = "polling";
        if (!backlog.relayConnected()) {
            mode = "absent";
            problems.add("No relay is working on source '%s'. Start 'sidekey relay', or see its log."
                    .formatted(settings.name()));
        } else if (relay != null && relay.draining() != null) {
            notes.add("The relay polls the outbox table of '%s', because %s"
                    .formatted(settings.name(), relay.draining()));
        } else if (relay != null) {
            mode = "following";
        }
        if (relay != null) {
            relay.entities().values().stream()
                    .map(RelayProgress.Entity::problem)
                    .filter(Objects::nonNull)
                    .forEach(problems::add);
        }
        return new Status.OfSource(
                settings.name(), mode, backlog.changes(), backlog.retainedLogBytes(), notes, problems);
    }

    private Status.Progress progress(Build build, Map<String, RelayProgress> relays) {
        long rowsRead = 0;
        List<String> waitingFor = new ArrayList<>();
        for (String source : build.entity().sources()) {
            RelayProgress relay = relays.get(source);
            RelayProgress.Entity entity =
                    relay == null ? null : relay.entities().get(build.entity().name());
            RelayProgress.Reread reread = entity == null ? null : entity.reread();
            rowsRead += reread == null ? 0 : reread.rows();
            if (relay == null
                    || entity == null
                    || entity.rereadWanted()
                    || reread != null
                    || !relay.hasPassed(build.since())) {
                waitingFor.add(source);
            }
        }
        String changes = kafka.names().changes(build.entity().name());
        long total = kafka.endOffsets(kafka.partitions(changes)).values().stream()
                .mapToLong(Long::longValue)
                .sum();
        long done = kafka
                .await(kafka.admin()
                        .listConsumerGroupOffsets(kafka.names().application(build))
                        .partitionsToOffsetAndMetadata())
                .entrySet()
                .stream()
                .filter(offset -> offset.getKey().topic().equals(changes) && offset.getValue() != null)
                .mapToLong(offset -> offset.getValue().offset())
                .sum();
        return new Status.Progress(rowsRead, waitingFor, total == 0 ? 0 : (int) Math.min(100, 100 * done / total));
    }
}
