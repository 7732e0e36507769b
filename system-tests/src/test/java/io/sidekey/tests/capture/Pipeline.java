package io.sidekey.tests.capture;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Service;
import io.sidekey.tests.harness.Waiting;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/**
 * A relay and a projector on two shards. Sidekey connects as the tables' owner, who is no superuser, and who may
 * replicate on the first shard only. So one shard is followed through its log and the other is polled.
 */
final class Pipeline implements AutoCloseable {
    static final String ODD_TABLE = "\"My Schema\".\"Order \"\"Lines\"\" 100%\"";

    private static final String TABLES = """
            CREATE TABLE things (id int PRIMARY KEY, tag text, body text, data json, secret text);
            CREATE TABLE items (id int PRIMARY KEY, tag text) PARTITION BY RANGE (id);
            CREATE TABLE items_low PARTITION OF items FOR VALUES FROM (0) TO (100);
            CREATE TABLE items_high (tag text, id int NOT NULL);
            ALTER TABLE items ATTACH PARTITION items_high FOR VALUES FROM (100) TO (200);
            CREATE TABLE migrants (id int PRIMARY KEY, tag text);
            CREATE SCHEMA "My Schema";
            CREATE TABLE %s ("Select" text PRIMARY KEY, "group" text, "it's ""a"" \\ ?{b}" text);
            """.formatted(ODD_TABLE);

    private static final String DEFINITIONS = """
            topics: {partitions: 2}
            entities:
              thing: {table: things, capture: [data]}
              item: {table: items}
              migrant: {table: migrants}
              odd: {table: '%s'}
              message: {}
            indexes:
              things: {entity: thing, partition_key: [tag], include: [body]}
              items: {entity: item, partition_key: [tag]}
              migrants: {entity: migrant, partition_key: [tag]}
              odd: {entity: odd, partition_key: [group], include: ['it''s "a" \\ ?{b}']}
              messages: {entity: message, partition_key: [tag]}
            """.formatted(ODD_TABLE);

    final Deployment deployment = Deployment.withShards(2).configure(DEFINITIONS);
    final Database followed = deployment.shard(0);
    final Database polled = deployment.shard(1);
    private final List<Service> services = new ArrayList<>();

    void start() throws Exception {
        for (Database shard : deployment.shards()) {
            String role = Setup.connectAsNewRole(deployment, shard);
            shard.execute("""
                    ALTER ROLE %1$s %2$s;
                    GRANT CREATE ON DATABASE %3$s TO %1$s;
                    GRANT CREATE ON SCHEMA public TO %1$s;
                    SET ROLE %1$s;
                    %4$s""".formatted(
                            role, shard.equals(followed) ? "REPLICATION" : "NOREPLICATION", shard.name(), TABLES));
        }
        Setup.apply(deployment);
        services.add(deployment.startRelay());
        services.add(deployment.startProjector());
        for (String index : List.of("things", "items", "migrants", "odd", "messages")) {
            Waiting.eventually(() -> entries(index));
        }
    }

    String owner(Database shard) {
        return shard.column("SELECT relowner::regrole FROM pg_class WHERE oid = 'things'::regclass")
                .get(0);
    }

    /** The whole index, with everything that has been committed. */
    List<JsonNode> entries(String index) {
        return deployment
                .http()
                .entries(index, Map.of("scan", true, "consistent", true, "limit", 10_000, "timeout_ms", 30_000));
    }

    /** Each entry as {@code source/id=tag}. */
    List<String> tags(String index) {
        return entries(index).stream().map(Pipeline::tagged).toList();
    }

    static String tagged(JsonNode entry) {
        return entry.get("source").asText() + "/" + entry.get("id").asText() + "="
                + entry.at("/key/tag").asText();
    }

    /** Holds an index against the table of the same name on every shard, and returns its entries. */
    List<String> assertMirrors(String table) {
        List<String> expected = deployment.shards().stream()
                .flatMap(shard -> shard
                        .column(
                                "SELECT ? || '/' || id || '=' || tag FROM " + table + " WHERE tag IS NOT NULL",
                                shard.source())
                        .stream())
                .toList();
        List<String> indexed = tags(table);
        assertThat(indexed).containsExactlyInAnyOrderElementsOf(expected);
        return indexed;
    }

    /** What the topic holds for one row, oldest first. */
    List<String> published(String entity, String key) {
        return deployment.kafka().records(deployment.kafka().changesTopic(entity)).stream()
                .filter(record -> record.key().equals(key))
                .map(ConsumerRecord::value)
                .toList();
    }

    List<JsonNode> deadLetters(String index) {
        List<JsonNode> letters = new ArrayList<>();
        deployment
                .http()
                .get("/v1/dead-letters")
                .assertStatus(200)
                .json()
                .get("dead_letters")
                .forEach(letters::add);
        return letters.stream()
                .filter(letter -> letter.get("index").asText().equals(index))
                .toList();
    }

    JsonNode status() {
        return deployment.http().get("/v1/status").assertStatus(200).json();
    }

    Stream<String> logs() {
        return services.stream().map(Service::log);
    }

    @Override
    public void close() {
        deployment.close();
    }
}
