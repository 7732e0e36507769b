package io.sidekey.tests;

import static io.sidekey.tests.harness.Waiting.await;
import static io.sidekey.tests.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sidekey.cli.dev.Ports;
import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Http;
import io.sidekey.tests.harness.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Reading your own writes, and {@code as_of}. Each source has a relay process of its own. */
class FreshnessIT {
    private static final int READERS = 20;
    private static final int PAIRS = 1_000;

    @RegisterExtension
    static final Deployment DEPLOYMENT = Deployment.withShards(2);

    private static final List<Service> RELAYS = new ArrayList<>();

    @BeforeAll
    static void start() throws Exception {
        DEPLOYMENT
                .onEveryShard(
                        "CREATE TABLE movies (id int PRIMARY KEY, title text, year int, \"cast\" text[], genres text[], views int)")
                .configure("""
                        topics: {partitions: 3}
                        entities:
                          movie: {table: movies}
                        indexes:
                          by_title: {entity: movie, partition_key: [title], include: [year, cast]}
                        """)
                .apply();
        for (Database shard : DEPLOYMENT.shards()) {
            Path file = Files.writeString(
                    DEPLOYMENT.folder().resolve(shard.source() + ".yaml"),
                    "namespace: %s%nkafka: {bootstrap.servers: '%s'}%nsources: {%s: {url: '%s'}}"
                            .formatted(
                                    DEPLOYMENT.namespace(),
                                    DEPLOYMENT.kafka().bootstrapServers(),
                                    shard.source(),
                                    shard.url()));
            RELAYS.add(DEPLOYMENT.start(DEPLOYMENT.launcher(), Ports.free(), "relay", "--config", file.toString()));
        }
        DEPLOYMENT.startProjector();
        eventually(() -> get("title=any&consistent=true").assertStatus(200));
    }

    /** With many readers at once, each has another's barrier under way just before its own write. */
    @Test
    void everyConsistentReadSeesTheCommitBeforeIt() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(READERS);
        List<Callable<Integer>> readers = new ArrayList<>();
        for (int i = 0; i < READERS; i++) {
            int reader = i;
            readers.add(() -> writeAndRead(reader));
        }
        int seen = 0;
        try (MovieWriters load = new MovieWriters(DEPLOYMENT.shards(), 500, List.of("Actor 1", "Actor 2"), 1)) {
            for (Future<Integer> reader : threads.invokeAll(readers)) {
                seen += reader.get();
            }
            assertThat(load.commits()).isPositive();
        } finally {
            threads.shutdown();
        }
        assertThat(seen).isEqualTo(PAIRS);
    }

    private static int writeAndRead(int reader) throws Exception {
        int seen = 0;
        try (Connection connection = DEPLOYMENT.shard(reader % 2).connect();
                Statement statement = connection.createStatement()) {
            statement.execute("INSERT INTO movies (id) VALUES (%d)".formatted(-1 - reader));
            for (int pair = 0; pair < PAIRS / READERS; pair++) {
                String title = reader + "-" + pair;
                statement.execute("UPDATE movies SET title = '%s' WHERE id = %d".formatted(title, -1 - reader));
                seen += get("consistent=true&timeout_ms=60000&title=" + title)
                        .assertStatus(200)
                        .json()
                        .get("entries")
                        .size();
            }
        }
        return seen;
    }

    @Test
    void aStoppedRelayHoldsUpOnlyItsOwnSource() {
        DEPLOYMENT.shard(1).execute("INSERT INTO movies (id, title) VALUES (1001, 'Outage')");
        get("title=Outage&consistent=true").assertStatus(200);
        RELAYS.get(1).stop();
        Instant stopped = Instant.now();
        DEPLOYMENT.onEveryShard("INSERT INTO movies (id, title) VALUES (1002, 'Outage')");

        JsonNode otherSource = get("title=Outage&consistent=true&sources=shard0")
                .assertStatus(200)
                .json();
        assertThat(otherSource.get("entries")).hasSize(1);
        assertThat(asOf(otherSource).toEpochMilli()).isGreaterThanOrEqualTo(stopped.toEpochMilli());
        assertThat(get("title=Outage&consistent=true&timeout_ms=2000")
                        .assertStatus(504)
                        .json()
                        .at("/error/message")
                        .asText())
                .contains("shard1");
        JsonNode plain = get("title=Outage").assertStatus(200).json();
        assertThat(plain.get("entries")).hasSize(2);
        assertThat(asOf(plain)).isBefore(stopped);
        JsonNode status = DEPLOYMENT.run("status", "--json").assertExit(1).json();
        assertThat(status.at("/sources/1/relay").asText()).isEqualTo("absent");
        assertThat(status.at("/sources/1/backlog").asInt()).isEqualTo(1);
        assertThat(status.at("/indexes/0/lag_seconds").asDouble()).isGreaterThanOrEqualTo(2);

        RELAYS.get(1).start();
        assertThat(get("title=Outage&consistent=true&timeout_ms=60000")
                        .assertStatus(200)
                        .json()
                        .get("entries"))
                .hasSize(3);
    }

    @Test
    void withNoWritesAsOfMovesOnAndTheRelaysFollowTheLog() {
        Instant start = Instant.now();
        await("as_of to pass").until(() -> asOf(get("title=any").json()).isAfter(start));
        eventually(() -> assertThat(DEPLOYMENT.http().get("/v1/status").json().findValuesAsText("relay"))
                .containsExactly("following", "following"));
        assertThat(DEPLOYMENT.run("status").assertSuccess().stdout())
                .containsPattern("by_title +ready +\\d+\\.\\d s +0");
    }

    private static Http.Response get(String parameters) {
        return DEPLOYMENT.http().get("/v1/indexes/by_title/query?" + parameters);
    }

    private static Instant asOf(JsonNode answer) {
        return Instant.parse(answer.get("as_of").asText());
    }
}
