package io.sidekey.client;

import static io.sidekey.client.SidekeyClientException.BAD_DOCUMENT;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * Writes an entity that has no table. Each call is one statement on the caller's connection to a source, so it commits
 * or rolls back with the caller's transaction. Nothing here commits, closes or retries.
 */
public final class Documents {
    private Documents() {}

    /**
     * Inserts the document, or replaces the one with this id.
     *
     * @param document JSON text, which is stored as it is; or a map, record or bean, whose properties get snake_case
     *     names
     * @throws SQLException also if the source has no such entity
     */
    public static void append(Connection connection, String entity, String id, Object document) throws SQLException {
        String json = document instanceof String text ? text : toJson(document);
        call(connection, "SELECT sidekey.append(?::text, ?::text, ?::text)", entity, id, json);
    }

    /** Deletes the document with this id, if there is one. */
    public static void remove(Connection connection, String entity, String id) throws SQLException {
        call(connection, "SELECT sidekey.remove(?::text, ?::text)", entity, id);
    }

    private static String toJson(Object document) {
        try {
            String json = Json.MAPPER.writeValueAsString(document);
            if (!json.startsWith("{")) {
                throw new SidekeyClientException(
                        BAD_DOCUMENT, "A document must be a JSON object. Give a map, a record, a bean or JSON text.");
            }
            return json;
        } catch (JsonProcessingException e) {
            throw new SidekeyClientException(
                    BAD_DOCUMENT, "The document cannot be written as JSON: " + e.getOriginalMessage(), e);
        }
    }

    private static void call(Connection connection, String sql, String... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setString(i + 1, arguments[i]);
            }
            statement.execute();
        }
    }
}
