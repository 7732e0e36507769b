package io.sidekey.benchmarks;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.hash.Hashing;
import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Deployment;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;

/** A round counts only if every entry then equals SQL. Both sides sum a hash of each entry, so order does not matter. */
final class Oracle {
    private static final Map<String, String> ENTRIES = Map.of(
            "by_actor",
            "SELECT concat_ws('|', id, actor, title, year) FROM movies, LATERAL (SELECT DISTINCT unnest(\"cast\") actor) actors",
            "by_genre",
            "SELECT concat_ws('|', id, genre, year) FROM movies WHERE genre IS NOT NULL",
            "by_title",
            "SELECT concat_ws('|', id, title, year) FROM movies");

    private Oracle() {}

    static void check(Deployment deployment) throws SQLException {
        for (Map.Entry<String, String> index : ENTRIES.entrySet()) {
            AtomicLong difference = new AtomicLong();
            for (Database shard : deployment.shards()) {
                difference.addAndGet(sum(shard, index.getValue()));
            }
            Pages.forEach(
                    deployment.http(),
                    index.getKey(),
                    Map.of("scan", true),
                    page -> page.get("entries")
                            .forEach(entry -> difference.addAndGet(
                                    -hash(entry.get("source").asText(), line(entry)))));
            if (difference.get() != 0) {
                throw new IllegalStateException("Index " + index.getKey() + " differs from SQL.");
            }
        }
    }

    private static long sum(Database shard, String sql) throws SQLException {
        try (Connection connection = shard.connect();
                PreparedStatement statement = connection.prepareStatement(sql)) {
            connection.setAutoCommit(false);
            statement.setFetchSize(Pages.LARGEST);
            long sum = 0;
            try (ResultSet rows = statement.executeQuery()) {
                while (rows.next()) {
                    sum += hash(shard.source(), rows.getString(1));
                }
            }
            return sum;
        }
    }

    private static String line(JsonNode entry) {
        StringJoiner line = new StringJoiner("|").add(entry.get("id").asText());
        entry.path("key").forEach(value -> line.add(value.asText()));
        entry.path("fields").forEach(value -> line.add(value.asText()));
        return line.toString();
    }

    private static long hash(String source, String line) {
        return Hashing.farmHashFingerprint64()
                .hashString(source + "|" + line, StandardCharsets.UTF_8)
                .asLong();
    }
}
