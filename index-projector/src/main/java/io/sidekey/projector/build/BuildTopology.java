package io.sidekey.projector.build;

import io.sidekey.topics.Build;
import io.sidekey.topics.TopicNames;
import io.sidekey.topics.TopicSetup;
import io.sidekey.topics.TopicSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.streams.AutoOffsetReset;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.processor.TimestampExtractor;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.Stores;

/** Changes topic, gate, entries topic, store. The entries topic is the store's own changelog. */
final class BuildTopology {
    static final String GATE = "gate";
    static final String ENTRIES = "entries";
    static final String TO_ENTRIES = "to-entries";
    static final String TO_DEAD_LETTERS = "to-dead-letters";

    /** Streams would stop at a record with no timestamp. */
    private static final TimestampExtractor TIME = (record, partitionTime) -> Math.max(0, record.timestamp());

    /** A key of the entries topic, and the partition that it belongs in. */
    @SuppressWarnings("ArrayRecordComponent") // Only carried to the serializer.
    record Placed(int partition, byte[] key) {}

    private BuildTopology() {}

    static Topology of(Build build, TopicNames names, LocalPartitions partitions) {
        Map<String, String> changelog = new HashMap<>(TopicSpec.rowConfigs(build.eraseWithinMillis()));
        changelog.putAll(TopicSetup.durability(build.replicas()));
        List<Optional<Set<Integer>>> targets = IntStream.range(0, build.indexPartitions())
                .mapToObj(partition -> Optional.of(Set.of(partition)))
                .toList();
        @SuppressWarnings("removal") // The deprecated method is the only abstract one.
        StreamPartitioner<Placed, byte[]> placement = (topic, key, value, count) -> targets.get(key.partition());
        Serializer<Placed> keys = (topic, placed) -> placed.key();
        return new Topology()
                .addSource(
                        AutoOffsetReset.earliest(),
                        "changes",
                        TIME,
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer(),
                        names.changes(build.entity().name()))
                .addProcessor("apply-changes", () -> new GateProcessor(build), "changes")
                .addStateStore(store(GATE).withLoggingEnabled(changelog), "apply-changes")
                .addSink(TO_ENTRIES, names.entries(build), keys, new ByteArraySerializer(), placement, "apply-changes")
                .addSink(
                        TO_DEAD_LETTERS,
                        names.deadLetters(),
                        new ByteArraySerializer(),
                        new ByteArraySerializer(),
                        "apply-changes")
                .addReadOnlyStateStore(
                        store(ENTRIES),
                        "from-entries",
                        TIME,
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer(),
                        names.entries(build),
                        "store-entries",
                        () -> new StoreProcessor(build, partitions));
    }

    private static StoreBuilder<KeyValueStore<byte[], byte[]>> store(String name) {
        return Stores.keyValueStoreBuilder(
                Stores.persistentKeyValueStore(name), Serdes.ByteArray(), Serdes.ByteArray());
    }
}
