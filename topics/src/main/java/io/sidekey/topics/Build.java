package io.sidekey.topics;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.definition.EntityDefinition;
import io.sidekey.model.definition.IndexDefinition;
import java.util.List;

/**
 * One replay of an entity's changes into its indexes. It never changes: new definitions make a new build.
 *
 * @param format the version of the build's topics and stores, and of the changes that it reads
 * @param since taken after capture was installed, so a build that has passed it has every row in full
 * @param changesPartitions how many gates feed each index partition
 */
public record Build(
        int format,
        Ticket since,
        EntityDefinition entity,
        int changesPartitions,
        int indexPartitions,
        int replicas,
        long eraseWithinMillis) {
    public Build {
        Formats.check(format, "A build in the catalog");
    }

    /** Later builds have higher numbers. */
    public long number() {
        return since.number();
    }

    /** The time keeps a data folder from being mistaken for that of a build on a cluster that was since wiped. */
    public String id() {
        return entity.name() + "." + number() + "-" + Long.toString(since.takenAt(), Character.MAX_RADIX);
    }

    /** With other partitions than it began with, a build would look for rows and entries in the wrong ones. */
    public void checkTopics(Kafka kafka) {
        checkPartitions(kafka, kafka.names().changes(entity.name()), changesPartitions);
        checkPartitions(kafka, kafka.names().entries(this), indexPartitions);
    }

    private static void checkPartitions(Kafka kafka, String topic, int expected) {
        int found = kafka.partitions(topic).size();
        if (found != expected) {
            throw new SidekeyException(
                    ErrorCode.KAFKA_UNAVAILABLE,
                    "Topic '%s' has %d partitions, but was made with %d. Give the entity a new name, and run 'sidekey apply --prune'."
                            .formatted(topic, found, expected));
        }
    }

    public List<String> indexNames() {
        return entity.indexes().stream().map(IndexDefinition::name).toList();
    }
}
