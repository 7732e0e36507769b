package io.sidekey.topics;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sidekey.model.Documents;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * What a source's relay remembers. It is saved in the same transaction as the records that it describes.
 *
 * @param database changes when the source is restored, promoted or replaced
 * @param lastMark the newest ticket whose mark came back through the outbox
 * @param draining why the relay reads the outbox table and not the log; null while it follows the log
 */
public record RelayProgress(
        int format,
        long epoch,
        String database,
        @Nullable Ticket lastMark,
        @Nullable String draining,
        Map<String, Entity> entities) {
    /**
     * One entity on this source.
     *
     * @param fingerprint of the capture and the table, as last seen
     * @param rereadWanted whether a re-read is to start at the next mark
     * @param problem why the entity cannot be kept current, and the way out
     */
    public record Entity(
            Seen fingerprint,
            boolean rereadWanted,
            @Nullable Reread reread,
            @Nullable String problem) {}

    /** Digests of the table's columns and of its partitions. */
    public record Seen(String shape, String partitions) {
        public static final Seen NOTHING = new Seen("", "");
    }

    /**
     * A re-read under way. It publishes the table's rows, then finds deletions among the ids in the changes topic.
     *
     * @param barrier the ticket that the entity has passed once the re-read ends
     * @param lastKey the key of the last row that was published; empty at the start
     * @param offsets by partition, how far the search for deletions has come; null while rows are still read
     * @param ends by partition, where that search ends
     */
    public record Reread(
            Ticket barrier,
            long rows,
            List<String> lastKey,
            @Nullable Map<Integer, Long> offsets,
            Map<Integer, Long> ends) {}

    public RelayProgress {
        Formats.check(format, "A relay's progress");
    }

    public boolean hasPassed(Ticket ticket) {
        return lastMark != null && lastMark.number() >= ticket.number();
    }

    public static Map<String, RelayProgress> readBySource(Kafka kafka) {
        Map<String, byte @Nullable []> newest = new HashMap<>();
        try (TopicReader reader = new TopicReader(kafka, kafka.names().progress(), newest::put)) {
            reader.catchUp();
        }
        Map<String, RelayProgress> progress = new HashMap<>();
        newest.forEach((source, value) -> {
            if (value != null) {
                progress.put(source, Documents.read(value, RelayProgress.class));
            }
        });
        return progress;
    }

    public ProducerRecord<byte[], byte[]> toRecord(TopicNames names, String source) {
        return new ProducerRecord<>(names.progress(), 0, source.getBytes(UTF_8), Documents.write(this));
    }
}
