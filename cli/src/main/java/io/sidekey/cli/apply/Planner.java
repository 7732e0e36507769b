package io.sidekey.cli.apply;

import io.sidekey.model.definition.EntityDefinition;
import io.sidekey.model.definition.IndexDefinition;
import io.sidekey.model.settings.TopicSettings;
import io.sidekey.sources.Fitness;
import io.sidekey.sources.InstallStep;
import io.sidekey.sources.Installer;
import io.sidekey.sources.Source;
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
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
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
        sources.forEach(this::planCapture);
        entities.forEach(this::planBuild);
        planRetirements();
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
                .filter(build -> Objects.equals(build.entity().table(), entity.table()))
                .forEach(build -> columns.addAll(build.entity().columns()));
        return List.copyOf(columns);
    }

    private void planBuild(EntityDefinition entity) {
        Build newest = catalog.newest(entity.name());
        if (newest != null
                && newest.entity().equals(entity)
                && existing.contains(kafka.names().entries(newest))) {
            return;
        }
        StringBuilder description = new StringBuilder("Build the indexes of " + entity.name());
        if (newest != null) {
            description.append(", beside those that it has now");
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
                steps.add(Step.of(
                        "Retire build " + build.id(), () -> CatalogTopic.write(kafka, producer, Fact.RETIRED, build)));
            }
        }
    }

    private String changes(EntityDefinition entity) {
        return kafka.names().changes(entity.name());
    }
}
