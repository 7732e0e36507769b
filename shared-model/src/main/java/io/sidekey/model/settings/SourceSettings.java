package io.sidekey.model.settings;

import java.util.Map;

/**
 * How to reach one source.
 *
 * @param jdbcUrl {@code jdbc:postgresql://host:port/database}, with no parameters, so that it is safe to print
 * @param properties the driver's properties, {@code user} and {@code password} among them
 */
public record SourceSettings(String name, String jdbcUrl, Map<String, String> properties) {
    public SourceSettings {
        properties = Map.copyOf(properties);
    }

    @Override
    public String toString() {
        return "%s (%s)".formatted(name, jdbcUrl);
    }
}
