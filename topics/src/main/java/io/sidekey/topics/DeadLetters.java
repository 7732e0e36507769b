package io.sidekey.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sidekey.model.Documents;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** The dead-letter topic, keyed {@code <build id>/<index>/<source>/<id>}. A null value resolves a letter. */
public final class DeadLetters {
    private DeadLetters() {}

    public static byte[] key(Build build, String index, ChangeRecords.Key row) {
        return (prefix(build, index) + row.source() + "/" + row.id()).getBytes(UTF_8);
    }

    /** For a record whose key names no row. */
    public static byte[] key(Build build, String index, DeadLetter.Place place) {
        return key(build, index, new ChangeRecords.Key("", place.partition() + "@" + place.offset()));
    }

    /** The open letters of the build that stands for each index, by index, cause, source and id. */
    public static List<DeadLetter> open(Kafka kafka, Catalog catalog) {
        Map<String, String> indexes = indexesByPrefix(catalog);
        Map<String, DeadLetter> letters = new HashMap<>();
        read(kafka, (key, value) -> {
            if (value == null) {
                letters.remove(key);
            } else if (indexes.containsKey(prefixOf(key))) {
                letters.put(key, Documents.read(value, DeadLetter.class));
            }
        });
        return letters.values().stream()
                .sorted(Comparator.comparing(DeadLetter::index)
                        .thenComparing(DeadLetter::cause)
                        .thenComparing(letter -> letter.source() + "/" + letter.id()))
                .toList();
    }

    public static Map<String, Long> countByIndex(Kafka kafka, Catalog catalog) {
        Map<String, String> indexes = indexesByPrefix(catalog);
        return openKeys(kafka).stream()
                .map(DeadLetters::prefixOf)
                .filter(indexes::containsKey)
                .collect(Collectors.groupingBy(indexes::get, Collectors.counting()));
    }

    public static void resolveAll(Kafka kafka, Producer<byte[], byte[]> producer, Build build) {
        openKeys(kafka).stream()
                .filter(key -> key.startsWith(build.id() + "/"))
                .map(key -> producer.send(new ProducerRecord<>(kafka.names().deadLetters(), key.getBytes(UTF_8), null)))
                .toList()
                .forEach(kafka::await);
    }

    private static Set<String> openKeys(Kafka kafka) {
        Set<String> keys = new HashSet<>();
        read(kafka, (key, value) -> {
            if (value == null) {
                keys.remove(key);
            } else {
                keys.add(key);
            }
        });
        return keys;
    }

    private static void read(Kafka kafka, BiConsumer<String, byte @Nullable []> handler) {
        try (TopicReader reader = new TopicReader(kafka, kafka.names().deadLetters(), handler)) {
            reader.catchUp();
        }
    }

    private static Map<String, String> indexesByPrefix(Catalog catalog) {
        return catalog.indexNames().stream()
                .collect(Collectors.toMap(index -> prefix(catalog.buildOf(index), index), index -> index));
    }

    private static String prefix(Build build, String index) {
        return build.id() + "/" + index + "/";
    }

    private static String prefixOf(String key) {
        return key.substring(0, key.indexOf('/', key.indexOf('/') + 1) + 1);
    }
}
