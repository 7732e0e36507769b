package io.sidekey.relay;

import io.sidekey.topics.ChangeRecords;
import io.sidekey.topics.Kafka;
import io.sidekey.topics.Mark;
import io.sidekey.topics.RelayProgress;
import io.sidekey.topics.Ticket;
import io.sidekey.topics.Version;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Writes one source's records to Kafka in transactions. After any failure it must be closed. */
final class Publisher implements AutoCloseable {
    private final Kafka kafka;
    private final String source;
    private final Producer<byte[], byte[]> producer;
    private final Map<String, List<TopicPartition>> partitions = new HashMap<>();

    Publisher(Kafka kafka, String source) {
        this.kafka = kafka;
        this.source = source;
        this.producer = kafka.transactionalProducer(kafka.names().relayTransactions(source));
    }

    /** Settles the last relay's open transaction, and keeps that relay from ever writing again. */
    void fence() {
        try {
            producer.initTransactions();
        } catch (KafkaException e) {
            throw kafka.explain(e);
        }
    }

    void inTransaction(Runnable sends) {
        try {
            producer.beginTransaction();
            sends.run();
            producer.commitTransaction();
        } catch (KafkaException e) {
            throw kafka.explain(e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
    private void send(ProducerRecord<byte[], byte[]> record) {
        producer.send(record);
    }

    void change(String entity, String id, Version version, byte[] payload) {
        send(ChangeRecords.change(
                partitions(entity).get(0).topic(), new ChangeRecords.Key(source, id), version, payload));
    }

    void mark(String entity, Ticket ticket) {
        for (TopicPartition partition : partitions(entity)) {
            send(ChangeRecords.mark(partition.topic(), partition.partition(), Mark.of(source, ticket)));
        }
    }

    void save(RelayProgress progress) {
        send(progress.toRecord(kafka.names(), source));
    }

    /** Asking first also keeps a broker from creating a missing topic, with the wrong settings. */
    List<TopicPartition> partitions(String entity) {
        return partitions.computeIfAbsent(
                entity, name -> kafka.partitions(kafka.names().changes(name)));
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
    }
}
