package io.sidekey.model.settings;

import java.util.Map;

/**
 * How to reach Kafka.
 *
 * @param namespace the prefix of every topic, group, transactional id and slot
 * @param properties any client properties, credentials among them
 */
public record KafkaSettings(String namespace, Map<String, String> properties) {
    public KafkaSettings {
        properties = Map.copyOf(properties);
    }

    @Override
    public String toString() {
        return String.valueOf(properties.get("bootstrap.servers"));
    }
}
