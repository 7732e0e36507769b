package io.sidekey.tests;

import static io.sidekey.tests.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Service;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Running services follow a second {@code apply}. */
class RedefinitionIT {
    private static final String ENTITY = "topics: {partitions: 2}\nentities: {movie: {table: movies}}\nindexes:\n";
    private static final String BY_GENRE = "  by_genre: {entity: movie, partition_key: [genre]}\n";
    private static final String BY_YEAR = "  by_year: {entity: movie, partition_key: [year]}\n";

    @RegisterExtension
    final Deployment deployment = Deployment.withShards(1);

    @Test
    void aNewBuildLoadsBesideTheOldOneWhichThenGoes() throws Exception {
        deployment.onEveryShard("""
                CREATE TABLE movies (id int PRIMARY KEY, genre text, year int);
                INSERT INTO movies SELECT n, 'Genre ' || n % 10, 1900 + n % 100 FROM generate_series(1, 1000) n;
                INSERT INTO movies VALUES (0, repeat('x', 3000), 1800)""");
        deployment.configure(ENTITY + BY_GENRE).apply();
        Service relay = deployment.startRelay();
        deployment.startProjector();
        eventually(() -> assertThat(genre()).hasSize(100));
        List<String> oldTopics = buildTopics();

        AtomicBoolean switched = new AtomicBoolean();
        CompletableFuture<Void> reader = CompletableFuture.runAsync(() -> {
            while (!switched.get()) {
                assertThat(genre()).hasSize(100);
                LockSupport.parkNanos(5_000_000);
            }
        });
        try {
            deployment
                    .configure(ENTITY + BY_GENRE + BY_YEAR)
                    .run("apply", "--wait")
                    .assertSuccess();
            eventually(() -> assertThat(buildTopics()).hasSameSizeAs(oldTopics).doesNotContainAnyElementsOf(oldTopics));
        } finally {
            switched.set(true);
        }
        reader.get();
        assertThat(deployment.http().rows("by_year", Map.of("year", 1994))).hasSize(10);
        assertThat(deployment.http().get("/v1/dead-letters").json().get("dead_letters"))
                .hasSize(1);
        try (var stores = Files.list(deployment.folder().resolve("projector/stores"))) {
            assertThat(stores.filter(Files::isDirectory)).hasSize(1);
        }

        assertThat(deployment
                        .configure(ENTITY + BY_YEAR)
                        .run("apply")
                        .assertExit(2)
                        .stderr())
                .contains("drop index by_genre", "--prune");
        assertThat(genre()).hasSize(100);
        deployment.run("apply", "--prune", "--wait").assertSuccess();
        eventually(() ->
                deployment.http().get("/v1/indexes/by_genre/query?genre=x").assertStatus(404));
        assertThat(deployment.http().rows("by_year", Map.of("year", 1994))).hasSize(10);

        // The serving build would lose every entry to the re-read, so it must stop answering first.
        relay.stop();
        deployment.onEveryShard("ALTER TABLE movies RENAME year TO released");
        deployment.configure(ENTITY + BY_YEAR.replace("[year]", "[released]")).apply();
        eventually(() ->
                deployment.http().get("/v1/indexes/by_year/query?released=1994").assertStatus(503));
        relay.start();
        eventually(() -> assertThat(deployment.http().rows("by_year", Map.of("released", 1994)))
                .hasSize(10));

        deployment.configure("").run("apply", "--prune").assertSuccess();
        eventually(() -> assertThat(buildTopics()).isEmpty());
        assertThat(deployment.http().get("/v1/indexes").json().get("indexes")).isEmpty();
        assertThat(deployment.shard(0).column("SELECT tgname FROM pg_trigger WHERE tgrelid = 'movies'::regclass"))
                .isEmpty();
    }

    private List<String> genre() {
        return deployment.http().rows("by_genre", Map.of("genre", "Genre 3"));
    }

    private List<String> buildTopics() throws Exception {
        try (var admin = deployment.kafka().admin()) {
            return admin.listTopics().names().get().stream()
                    .filter(topic -> topic.startsWith(deployment.namespace() + ".build."))
                    .toList();
        }
    }
}
