package io.sidekey.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sidekey.model.Documents;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Follows the catalog: write-once facts about builds, keyed {@code <fact>/<build id>}. Not thread-safe. */
public final class CatalogTopic implements AutoCloseable {
    /** What can become true of a build. Each fact's value is the build itself. */
    public enum Fact {
        DEFINED,
        READY,
        RETIRED
    }

    private final Map<String, Build> defined = new HashMap<>();
    private final Set<String> ready = new HashSet<>();
    private final Set<String> retired = new HashSet<>();
    private final TopicReader reader;
    private @Nullable Catalog catalog;

    public CatalogTopic(Kafka kafka) {
        reader = new TopicReader(kafka, kafka.names().catalog(), this::learn);
    }

    public static Catalog read(Kafka kafka) {
        try (CatalogTopic topic = new CatalogTopic(kafka)) {
            return topic.catchUp();
        }
    }

    public static void write(Kafka kafka, Producer<byte[], byte[]> producer, Fact fact, Build build) {
        byte[] key = (fact + "/" + build.id()).getBytes(UTF_8);
        kafka.await(producer.send(new ProducerRecord<>(kafka.names().catalog(), 0, key, Documents.write(build))));
    }

    public Catalog catchUp() {
        reader.catchUp();
        return current();
    }

    public Catalog poll(Duration wait) {
        reader.poll(wait);
        return current();
    }

    private Catalog current() {
        if (catalog == null) {
            catalog = new Catalog(List.copyOf(defined.values()), ready, retired);
        }
        return catalog;
    }

    private void learn(String key, byte @Nullable [] value) {
        if (value == null) {
            return;
        }
        Build build = Documents.read(value, Build.class);
        switch (Fact.valueOf(key.substring(0, key.indexOf('/')))) {
            case DEFINED -> defined.put(build.id(), build);
            case READY -> ready.add(build.id());
            case RETIRED -> retired.add(build.id());
        }
        catalog = null;
    }

    @Override
    public void close() {
        reader.close();
    }
}
