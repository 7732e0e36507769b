package io.sidekey.cli.apply;

import io.sidekey.model.definition.Column;
import io.sidekey.model.definition.EntityDefinition;
import io.sidekey.model.definition.IndexDefinition;
import io.sidekey.model.definition.TableName;
import io.sidekey.model.settings.TopicSettings;
import io.sidekey.sources.Fitness;
import io.sidekey.sources.InstallStep;
import io.sidekey.sources.Installer;
import io.sidekey.sources.Source;
import io.sidekey.sources.SourceTables;
import io.sidekey.topics.Build;
import io.sidekey.topics.Catalog;
import io.sidekey.topics.CatalogTopic;
import io.sidekey.topics.CatalogTopic.Fact;
import io.sidekey.topics.Formats;
import io.sidekey.topics.Kafka;
import io.sidekey.topics.Tickets;
import io.sidekey.topics.TopicSetup;
import io.sidekey.topics.TopicSpec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;

/**
 * Compares the definitions with what exists. Topics come first, then capture, and builds last: a build that has passed
 * a ticket taken after capture was installed has every row in full.
 */
final class Planner {
    private final Kafka kafka;
    private final Producer<byte[], byte[]> producer;
    private final TopicSettings settings;
    private final List<EntityDefinition> entities;
    private final TopicSetup topics;
    private final Set<String> existing;
    private final Catalog catalog;
    private final List<Step> steps = new ArrayList<>();
    private final Set<String> drops = new LinkedHashSet<>();
    private final Set<Build> retiring = new HashSet<>();
    private final List<String> notes = new ArrayList<>();

    Planner(Kafka kafka, Producer<byte[], byte[]> producer, TopicSettings settings, List<EntityDefinition> entities) {
        this.kafka = kafka;
        this.producer = producer;
        this.settings = settings;
        this.entities = entities;
        this.topics = new TopicSetup(kafka, settings.replicas());
        this.existing = kafka.topics();
        this.catalog = existing.contains(kafka.names().catalog()) ? CatalogTopic.read(kafka) : Catalog.EMPTY;
    }

    /**
     * What is to be done.
     *
     * @param drops what would be lost, which the user must allow
     */
    record Outline(List<Step> steps, List<String> drops, List<String> notes) {}

    Outline plan(Collection<Source> sources) {
        TopicSpec.shared(kafka.names(), settings).forEach(this::planTopic);
        entities.forEach(entity -> planTopic(TopicSpec.ofRows(changes(entity), settings.partitions(), settings)));
        catalog.live().forEach(this::planSettings);
        entities.forEach(entity -> retireStranded(entity, sources));
        sources.forEach(this::planCapture);
        entities.forEach(this::planBuild);
        planRetirements();
        noteUnreachable(sources);
        return new Outline(steps, List.copyOf(drops), notes);
    }

    private void planTopic(TopicSpec topic) {
        if (!existing.contains(topic.name())) {
            steps.add(Step.of("Kafka: create topic " + topic.name(), () -> topics.create(topic)));
            return;
        }
        Map<String, String> wrong = topics.wrongSettings(topic);
        if (!wrong.isEmpty()) {
            steps.add(Step.of(
                    "Kafka: set %s on topic %s".formatted(wrong, topic.name()), () -> topics.correctSettings(topic)));
        }
    }

    private void planSettings(Build build) {
        existing.stream()
                .filter(topic -> kafka.names().belongsTo(build, topic))
                .sorted()
                .forEach(topic -> planTopic(TopicSpec.ofRows(topic, build.indexPartitions(), settings)));
    }

    /** A build whose table or columns can no longer be captured would lose its entries while it went on answering. */
    private void retireStranded(EntityDefinition entity, Collection<Source> sources) {
        for (Build build : catalog.live(entity.name())) {
            if (!Objects.equals(build.entity().table(), entity.table())
                    || sources.stream().anyMatch(source -> lacksColumns(source, build.entity()))) {
                retire(
                        build,
                        "Stop serving the indexes of %s until they are built again, because their table or columns are gone"
                                .formatted(entity.name()));
            }
        }
    }

    private static boolean lacksColumns(Source source, EntityDefinition entity) {
        TableName table = entity.table();
        if (table == null || !entity.sources().contains(source.name())) {
            return false;
        }
        List<Column> present = Objects.requireNonNullElse(SourceTables.columns(source, table), List.<Column>of());
        return !present.stream().map(Column::name).toList().containsAll(entity.columns());
    }

    private void retire(Build build, String description) {
        retiring.add(build);
        steps.add(Step.of(description, () -> CatalogTopic.write(kafka, producer, Fact.RETIRED, build)));
    }

    /** A source that has left the file cannot be reached to remove its triggers. */
    private void noteUnreachable(Collection<Source> sources) {
        List<String> listed = sources.stream().map(Source::name).toList();
        catalog.live().stream()
                .flatMap(build -> build.entity().sources().stream())
                .distinct()
                .filter(name -> !listed.contains(name))
                .forEach(name -> notes.add(
                        "If the database of '%s' stays in use, run DROP SCHEMA sidekey CASCADE; DROP PUBLICATION sidekey_outbox there, or its outbox will keep growing. That also drops its appended documents."
                                .formatted(name)));
    }

    private void planCapture(Source source) {
        List<Installer.Wanted> wanted = entities.stream()
                .filter(entity -> entity.sources().contains(source.name()))
                .map(entity -> new Installer.Wanted(
                        entity.name(), entity.table(), columnsOfAllBuilds(entity), !existing.contains(changes(entity))))
                .toList();
        for (InstallStep step : new Installer(source).plan(kafka.names().namespace(), wanted)) {
            String description = source.name() + ": " + step.description();
            steps.add(new Step(description, step::run));
            if (step.removes()) {
                drops.add(description);
            }
        }
        String obstacle = Fitness.logObstacle(source);
        if (obstacle != null) {
            notes.add("The relay will poll the outbox table of '%s', which is slower than its log, because %s"
                    .formatted(source.name(), obstacle));
        }
    }

    /** The build that serves needs its columns until its successor is ready. */
    private List<String> columnsOfAllBuilds(EntityDefinition entity) {
        Set<String> columns = new TreeSet<>(entity.columns());
        catalog.live(entity.name()).stream()
                .filter(build -> !retiring.contains(build))
                .forEach(build -> columns.addAll(build.entity().columns()));
        return List.copyOf(columns);
    }

    private void planBuild(EntityDefinition entity) {
        Build newest = catalog.newest(entity.name());
        if (newest != null
                && !retiring.contains(newest)
                && newest.entity().equals(entity)
                && existing.contains(kafka.names().entries(newest))) {
            return;
        }
        StringBuilder description = new StringBuilder("Build the indexes of " + entity.name());
        if (newest != null) {
            description.append(" again");
            newest.entity().sources().stream()
                    .filter(source -> !entity.sources().contains(source))
                    .forEach(source -> drops.add("drop source %s from %s".formatted(source, entity.name())));
        }
        for (IndexDefinition index : entity.indexes()) {
            description.append("\n  ").append(Wording.of(index));
        }
        steps.add(Step.of(description.toString(), () -> define(entity)));
    }

    private void define(EntityDefinition entity) {
        Build build = new Build(
                Formats.CURRENT,
                Tickets.take(kafka, producer),
                entity,
                kafka.partitions(changes(entity)).size(),
                settings.partitions(),
                topics.replicas(),
                settings.eraseWithin().toMillis());
        topics.create(TopicSpec.ofRows(kafka.names().entries(build), build.indexPartitions(), settings));
        CatalogTopic.write(kafka, producer, Fact.DEFINED, build);
    }

    private void planRetirements() {
        List<String> keptEntities =
                entities.stream().map(EntityDefinition::name).toList();
        List<String> keptIndexes = entities.stream()
                .flatMap(entity -> entity.indexes().stream())
                .map(IndexDefinition::name)
                .toList();
        for (Build build : catalog.live()) {
            String entity = build.entity().name();
            if (build.equals(catalog.newest(entity))) {
                build.indexNames().stream()
                        .filter(index -> !keptIndexes.contains(index))
                        .forEach(index -> drops.add("drop index " + index));
            }
            if (!keptEntities.contains(entity)) {
                drops.add("drop entity " + entity);
                retire(build, "Retire build " + build.id());
            }
        }
        Stream.concat(catalog.live().stream(), catalog.retired().stream())
                .map(Build::entity)
                .filter(entity -> !keptEntities.contains(entity.name()))
                .map(this::changes)
                .distinct()
                .filter(existing::contains)
                .forEach(topic -> {
                    drops.add("delete topic " + topic);
                    steps.add(Step.of(
                            "Kafka: delete topic " + topic,
                            () -> kafka.await(
                                    kafka.admin().deleteTopics(List.of(topic)).all())));
                });
    }

    private String changes(EntityDefinition entity) {
        return kafka.names().changes(entity.name());
    }
}
