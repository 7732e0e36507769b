package io.sidekey.tests.differential;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Http;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** PostgreSQL's answers. It copies all shards' rows into temporary tables of one session, and asks there. */
final class Oracle implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final List<Database> shards;
    private final Connection connection;

    Oracle(List<Database> shards) throws SQLException {
        this.shards = shards;
        connection = shards.get(0).connect();
        execute("""
                SET TimeZone = 'UTC'; SET jit = off;
                CREATE TEMPORARY TABLE known_rows (entity text, source text COLLATE "C", id text COLLATE "C", doc json);
                CREATE FUNCTION present(value json) RETURNS boolean LANGUAGE sql IMMUTABLE
                  AS $$ SELECT coalesce(json_typeof(value) <> 'null', false) $$;
                CREATE FUNCTION elements(whole json) RETURNS TABLE (element json, place bigint) LANGUAGE sql STABLE AS $$
                  SELECT * FROM json_array_elements(
                    CASE json_typeof(whole) WHEN 'array' THEN whole ELSE json_build_array(whole) END
                  ) WITH ORDINALITY found (element, place) WHERE present(element) $$""");
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String json(Object value) {
        return JSON.valueToTree(value).toString();
    }

    /** Reads the rows again, and makes a table of each index's entries. */
    void refresh(List<Index> indexes) throws SQLException {
        execute("TRUNCATE known_rows");
        for (Database shard : shards) {
            for (Entity entity : Entity.values()) {
                copy(shard, entity);
            }
        }
        for (Index index : indexes) {
            execute("DROP TABLE IF EXISTS %1$s; CREATE TEMPORARY TABLE %1$s AS %2$s"
                    .formatted(index.name(), index.entriesSql()));
        }
    }

    private void copy(Database shard, Entity entity) throws SQLException {
        try (Connection from = shard.connect();
                Statement read = from.createStatement();
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO known_rows VALUES (?, ?, ?, ?::json)")) {
            read.execute("SET TimeZone = 'UTC'");
            for (ResultSet rows = read.executeQuery(entity.rowsSql()); rows.next(); ) {
                insert.setString(1, entity.word);
                insert.setString(2, shard.source());
                insert.setString(3, rows.getString(1));
                insert.setString(4, rows.getString(2));
                insert.addBatch();
            }
            insert.executeBatch();
        }
    }

    /** Every entry of the request's answer, unpaged. */
    List<JsonNode> answer(Request request) throws SQLException {
        List<JsonNode> entries = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            for (ResultSet rows = statement.executeQuery(request.sql()); rows.next(); ) {
                entries.add(Http.parse(rows.getString(1)));
            }
        }
        return entries;
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
