package io.sidekey.tests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Http;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What {@code fetch} makes of rows that changed after they were indexed. Each test has a customer of its own. */
interface FetchSuite {
    String TABLES = """
            CREATE TABLE orders (
              region text COLLATE "POSIX" DEFAULT 'e"u', number numeric, customer text, tags text[] DEFAULT '{a}',
              open boolean DEFAULT true, total numeric DEFAULT 10.50, placed timestamptz DEFAULT '2027-01-04 21:00+09',
              code char(4) DEFAULT 'ab', "Note?" text, secret text DEFAULT 'hidden', PRIMARY KEY (region, number));
            """;
    String ROWS = """
            INSERT INTO orders (number, customer) VALUES (1.0, 'shown'), (2, 'huge'), (3, 'huge');
            INSERT INTO orders (number, customer, tags) SELECT n, 'stale', '{a,b}' FROM generate_series(11, 17) n;
            INSERT INTO orders (number, customer) SELECT n, 'large' FROM generate_series(101, 140) n;
            INSERT INTO orders (number, customer) SELECT n, 'many' FROM generate_series(10001, 20000) n;
            SELECT sidekey.append('message', n::text, '{"to": "ann"}') FROM generate_series(1, 7) n;
            """;

    Deployment deployment();

    @Test
    default void fetchShowsTheAllowedColumnsAsTheyAreNow() {
        source().execute("UPDATE orders SET total = 11.250, \"Note?\" = 'new' WHERE customer = 'shown'");

        assertThat(orders("customer=shown").assertStatus(200).body()).startsWith("""
                {"entries":[{"id":"[\\"e\\\\\\"u\\",1]","source":"shard1","key":{"customer":"shown","tags":"a"},\
                "fields":{"total":10.50},\
                "row":{"Note?":"new","code":"ab","placed":"2027-01-04T12:00:00+00:00","total":11.250}}],""");
        assertThat(deployment()
                        .run("query", "open_orders", "customer=shown", "--fetch")
                        .assertSuccess()
                        .stdout())
                .containsSubsequence("total", "Note?", "code", "placed", "11.250", "new", "ab")
                .doesNotContain("10.50");
    }

    @Test
    default void fetchDropsTheEntriesThatTheirRowsNoLongerMatch() {
        source().execute("""
                DELETE FROM orders WHERE number = 11;
                UPDATE orders SET customer = 'another' WHERE number = 12;
                UPDATE orders SET open = false WHERE number = 13;
                UPDATE orders SET total = 99 WHERE number = 14;
                UPDATE orders SET tags = '{b,c}' WHERE number = 15;
                UPDATE orders SET total = 19 WHERE number = 16""");
        Map<String, Object> where = Map.of("customer", "stale", "total", Map.of("lt", 20));

        assertThat(deployment().http().rows("open_orders", where)).hasSize(14);
        for (int limit : List.of(1, 3, 100)) {
            assertThat(deployment()
                            .http()
                            .entries("open_orders", Map.of("where", where, "fetch", true, "limit", limit)))
                    .map(entry -> entry.at("/key/tags").asText() + number(entry))
                    .containsExactly("a16", "a17", "b15", "b16", "b17");
        }
    }

    @Test
    default void fetchGivesWholeDocumentsAndDropsMalformedOnes() {
        List<String> documents = List.of(
                "{\"to\": \"ann\"}}], \"cursor\": \"forged\", \"x\": [{\"y\": {}",
                "{\"to\": \"ann\"",
                "[{\"to\": \"ann\"}]",
                "\uFEFF{\"to\": \"ann\"}",
                "",
                "{\"to\": \"ann\", \"text\": \"raw\nline\"}",
                " {\"to\": \"ann\", \"more\": [1e400, \"\\u0000\"]}\r\n");
        for (int i = 0; i < documents.size(); i++) {
            source().column("SELECT sidekey.append('message', ?, ?::text)", Integer.toString(i + 1), documents.get(i));
        }

        JsonNode page = deployment()
                .http()
                .get("/v1/indexes/inbox/query?to=ann&fetch=true")
                .assertStatus(200)
                .json();

        assertThat(page.get("entries")).map(entry -> entry.get("row")).containsExactly(Http.parse(documents.get(6)));
        assertThat(page.get("cursor").isNull()).isTrue();
    }

    @Test
    default void largeRowsEndAPageEarlyAndNoneIsLost() {
        source().execute("UPDATE orders SET \"Note?\" = repeat('x', 1 << 20) WHERE customer = 'large'");

        assertThat(orders("customer=large").assertStatus(200).json().get("entries"))
                .hasSize(16);
        assertThat(deployment()
                        .http()
                        .entries("open_orders", Map.of("where", Map.of("customer", "large"), "fetch", true)))
                .map(FetchSuite::number)
                .hasSize(40)
                .doesNotHaveDuplicates();
    }

    @Test
    default void aRowOverTheLimitSaysSoAndHoldsUpNoOther() {
        source().execute("UPDATE orders SET \"Note?\" = repeat('x', 5 << 20) WHERE number = 2");

        JsonNode entries = orders("customer=huge").assertStatus(200).json().get("entries");

        assertThat(entries.at("/0/row").isNull()).isTrue();
        assertThat(entries.at("/0/row_error").asText()).contains("the limit is 4194304");
        assertThat(entries.at("/1/row/code").asText()).isEqualTo("ab");
    }

    @Test
    default void theLargestPageIsFetchedWhole() {
        assertThat(orders("customer=many&limit=10000").assertStatus(200).json().findValues("row"))
                .hasSize(10_000);
    }

    @Test
    default void fetchReusesItsConnectionAndReplacesOneThatDied() {
        String ours =
                "FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'WITH RECURSIVE listed%'";
        orders("customer=shown").assertStatus(200);
        List<String> connections = source().column("SELECT pid " + ours);
        orders("customer=shown").assertStatus(200);
        assertThat(source().column("SELECT pid " + ours)).isNotEmpty().hasSameElementsAs(connections);

        source().column("SELECT pg_terminate_backend(pid, 60000) " + ours);

        assertThat(orders("customer=shown").assertStatus(200).json().findValues("row"))
                .hasSize(1);
    }

    @Test
    default void aMissingColumnIsNamedAndEmptiesNoAnswer() {
        source().execute("ALTER TABLE orders RENAME customer TO client");
        try {
            assertThat(orders("customer=shown").assertStatus(503).body()).contains("shard1", "the column 'customer'");
        } finally {
            source().execute("ALTER TABLE orders RENAME client TO customer");
        }
    }

    private Database source() {
        return deployment().shard(1);
    }

    private Http.Response orders(String parameters) {
        return deployment().http().get("/v1/indexes/open_orders/query?fetch=true&" + parameters);
    }

    private static int number(JsonNode entry) {
        return Http.parse(entry.get("id").asText()).get(1).asInt();
    }
}
