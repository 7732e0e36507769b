package io.sidekey.topics;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** The tickets topic. A relay answers a ticket with a mark, once it has published all that was committed before. */
public final class Tickets {
    private Tickets() {}

    public static Ticket take(Kafka kafka, Producer<byte[], byte[]> producer) {
        long now = System.currentTimeMillis();
        ProducerRecord<byte[], byte[]> record =
                new ProducerRecord<>(kafka.names().tickets(), 0, now, null, new byte[] {Formats.CURRENT});
        return new Ticket(kafka.await(producer.send(record)).offset(), now);
    }

    /** Sees the tickets that anyone takes from now on. Not thread-safe. */
    public static final class Watcher implements AutoCloseable {
        private final Consumer<byte[], byte[]> consumer;

        public Watcher(Kafka kafka) {
            List<TopicPartition> partitions = kafka.partitions(kafka.names().tickets());
            consumer = kafka.consumer();
            consumer.assign(partitions);
            consumer.seekToEnd(partitions);
        }

        public @Nullable Ticket newest(Duration wait) {
            Ticket newest = null;
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(wait)) {
                newest = new Ticket(record.offset(), record.timestamp());
            }
            return newest;
        }

        @Override
        public void close() {
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }
}
