package io.sidekey.client;

import static io.sidekey.client.FakeProjector.QUERY;
import static io.sidekey.client.FakeProjector.START;
import static io.sidekey.client.FakeProjector.failure;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Iterator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PagingTest {
    @RegisterExtension
    final FakeProjector server = new FakeProjector();

    @Test
    void goesOnThroughEmptyPagesUntilTheCursorIsNull() {
        server.thenPage("a")
                .thenPage("b", "1", "2")
                .thenPage("c")
                .thenPage("d")
                .thenPage("e", "3")
                .thenPage(null);

        assertThat(server.client().query(QUERY.pageSize(2)).stream().map(Entry::id))
                .containsExactly("1", "2", "3");
        assertThat(server.requests)
                .extracting(FakeProjector.Request::body)
                .hasSize(6)
                .startsWith("{\"limit\":2}", "{\"limit\":2,\"cursor\":\"a\"}", "{\"limit\":2,\"cursor\":\"b\"}");
    }

    @Test
    void readsNoPageBeforeItIsNeeded() {
        server.thenPage("a", "1", "2").thenPage(null, "3");

        Stream<Entry> entries = server.client().query(QUERY).stream();
        assertThat(server.requests).isEmpty();

        assertThat(entries.limit(2).toList()).hasSize(2);
        assertThat(server.requests).hasSize(1);
    }

    @Test
    void anIteratorLosesNothingToAFailure() {
        server.thenPage("a", "1").thenAnswer(500, "").thenPage(null, "2");
        Iterator<Entry> entries = server.client().query(QUERY).iterator();

        assertThat(entries.next().id()).isEqualTo("1");
        assertThat(failure(entries::next).status()).hasValue(500);
        assertThat(entries.next().id()).isEqualTo("2");
        assertThat(entries).isExhausted();
        assertThat(server.requests.get(2).body()).isEqualTo("{\"cursor\":\"a\"}");
    }

    @Test
    void pagesAndCountsSayHowFreshTheyAre() {
        server.thenPage("a").thenPage(null).thenAnswer(200, "{\"count\": 5000000000, \"as_of\": \"" + START + "\"}");
        SidekeyClient client = server.client();

        Iterator<Page<Entry>> pages = client.query(QUERY).pages().iterator();
        assertThat(pages.next()).returns("a", Page::cursor).returns(START, Page::asOf);
        assertThat(pages.next().cursor()).isNull();
        assertThat(pages).isExhausted();
        assertThat(client.count(QUERY)).isEqualTo(new Count(5_000_000_000L, START));
    }
}
