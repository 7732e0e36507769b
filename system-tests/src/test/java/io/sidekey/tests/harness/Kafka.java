package io.sidekey.tests.harness;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Plain clients with text keys and values, for one namespace's topics. */
public record Kafka(String bootstrapServers, String namespace) {
    public String changesTopic(String entity) {
        return namespace + ".changes." + entity;
    }

    public String deadLettersTopic() {
        return namespace + ".dead-letters";
    }

    public Map<String, Object> producerProperties() {
        Map<String, Object> properties = connection();
        properties.put("key.serializer", StringSerializer.class);
        properties.put("value.serializer", StringSerializer.class);
        return properties;
    }

    /** Reads committed records from the start, in no group. */
    public Map<String, Object> consumerProperties() {
        Map<String, Object> properties = connection();
        properties.put("key.deserializer", StringDeserializer.class);
        properties.put("value.deserializer", StringDeserializer.class);
        properties.put("isolation.level", "read_committed");
        properties.put("auto.offset.reset", "earliest");
        properties.put("fetch.max.wait.ms", 20);
        return properties;
    }

    public KafkaProducer<String, String> producer() {
        return new KafkaProducer<>(producerProperties());
    }

    public Admin admin() {
        return Admin.create(connection());
    }

    /** At least every record committed so far, marks included, in order within each partition. */
    public List<ConsumerRecord<String, String>> records(String topic) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(consumerProperties())) {
            consumer.assign(consumer.partitionsFor(topic).stream()
                    .map(partition -> new TopicPartition(topic, partition.partition()))
                    .toList());
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                consumer.poll(Duration.ofMillis(50)).forEach(records::add);
            }
            return records;
        }
    }

    void deleteTopics() {
        try (Admin admin = admin()) {
            List<String> topics = Unchecked.get(() -> admin.listTopics().names().get()).stream()
                    .filter(topic -> topic.startsWith(namespace))
                    .toList();
            Unchecked.run(() -> admin.deleteTopics(topics).all().get());
        }
    }

    private Map<String, Object> connection() {
        return new HashMap<>(Map.of("bootstrap.servers", bootstrapServers));
    }
}
