package io.sidekey.tests;

import static io.sidekey.tests.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Http;
import io.sidekey.tests.harness.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * One deployment for three suites. Its relay stops once the indexes are loaded, so that they fall behind whatever a
 * test writes. Its projector can reach only shard1.
 */
class QueryApiIT implements BadQuerySuite, FetchSuite, PrintedQuerySuite {
    @RegisterExtension
    static final Deployment DEPLOYMENT =
            Deployment.withShards(2).onEveryShard(PrintedQuerySuite.TABLES).onEveryShard(FetchSuite.TABLES);

    private static ServerSocket silentHost;

    @BeforeAll
    static void load() throws IOException {
        DEPLOYMENT.configure("""
                topics: {partitions: 2}
                entities:
                  movie: {table: movies}
                  order: {table: orders, fetch: [placed, code, "Note?", total]}
                  message: {}
                %s
                  open_orders:
                    {entity: order, partition_key: [customer], sort_key: [tags], include: [total], where: {open: true}}
                  inbox: {entity: message, partition_key: [to]}
                """.formatted(PrintedQuerySuite.printedIndexes())).apply();
        DEPLOYMENT.shard(1).execute(PrintedQuerySuite.ROWS + FetchSuite.ROWS);
        DEPLOYMENT.shard(0).execute("SELECT sidekey.append('message', 'far', '{\"to\": \"shard0\"}')");
        Service relay = DEPLOYMENT.startRelay();
        silentHost = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
        Path config = Files.writeString(
                DEPLOYMENT.folder().resolve("projector.yaml"),
                Files.readString(DEPLOYMENT.configFile())
                        .replace(
                                DEPLOYMENT.shard(0).url(),
                                "postgresql://app@127.0.0.1:%d/shop".formatted(silentHost.getLocalPort())));
        DEPLOYMENT.start(DEPLOYMENT.launcher(), DEPLOYMENT.http().port(), "projector", "--config", config.toString());
        for (String index : List.of("movies_by_actor", "open_orders", "inbox")) {
            eventually(() -> DEPLOYMENT
                    .http()
                    .query(index, Map.of("scan", true, "count", true, "consistent", true))
                    .assertStatus(200));
        }
        relay.kill();
    }

    @AfterAll
    static void closeTheSilentHost() throws IOException {
        silentHost.close();
    }

    @Override
    public Deployment deployment() {
        return DEPLOYMENT;
    }

    @Test
    void fetchNamesASourceThatIsSilentOrDownAndOtherReadsGoOn() throws IOException {
        assertUnavailable("Source 'shard0'");
        silentHost.close();
        assertUnavailable("Source 'shard0' cannot be reached");

        assertThat(DEPLOYMENT.http().rows("inbox", Map.of("to", "shard0"))).containsExactly("shard0/far");
        assertThat(DEPLOYMENT
                        .http()
                        .entries("inbox", Map.of("scan", true, "fetch", true, "sources", List.of("shard1"))))
                .isNotEmpty();
    }

    private static void assertUnavailable(String message) {
        Http.Response answer = DEPLOYMENT
                .http()
                .get("/v1/indexes/inbox/query?to=shard0&fetch=true")
                .assertStatus(503);
        assertThat(answer.json().at("/error/code").asText()).isEqualTo("source_unavailable");
        assertThat(answer.json().at("/error/message").asText()).startsWith(message);
        assertThat(answer.headers().firstValue("Retry-After")).isPresent();
    }
}
