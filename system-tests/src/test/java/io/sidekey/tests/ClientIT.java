package io.sidekey.tests;

import static io.sidekey.client.Condition.eq;
import static io.sidekey.client.Condition.exists;
import static io.sidekey.client.Condition.gt;
import static io.sidekey.client.Condition.gte;
import static io.sidekey.client.Condition.in;
import static io.sidekey.client.Condition.lt;
import static io.sidekey.client.Condition.lte;
import static io.sidekey.client.Condition.missing;
import static io.sidekey.client.Condition.ne;
import static io.sidekey.client.Condition.prefix;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.sidekey.cli.dev.Ports;
import io.sidekey.client.Condition;
import io.sidekey.client.Count;
import io.sidekey.client.Documents;
import io.sidekey.client.Entry;
import io.sidekey.client.Page;
import io.sidekey.client.Query;
import io.sidekey.client.SidekeyClient;
import io.sidekey.client.SidekeyClientException;
import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Service;
import io.sidekey.tests.harness.Waiting;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The calls of docs/java-client.md, against real services. */
class ClientIT {
    private static final String TOKEN = "a-token-that-only-this-test-uses";
    private static final UUID PRINT = UUID.fromString("0e9bd7a2-5c1f-4b7e-9a41-3f6d2c8b7e10");
    private static final Query HANKS = Query.on("movies_by_actor").where(eq("cast", "Tom Hanks"), gte("year", 1990));

    @RegisterExtension
    static final Deployment DEPLOYMENT = Deployment.withShards(2);

    private static String url;
    private static SidekeyClient sidekey;

    record Movie(long id, String source, String title, int year, String genre) {}

    record Credits(String title, List<String> cast, Optional<String> director) {}

    record Recipient(String id) {}

    record Message(Recipient recipient, Instant sentAt, boolean read) {}

    record Unread(String id, String recipientId, Instant sentAt) {}

    record Release(BigDecimal budget, Instant shownAt, LocalDateTime cutAt, LocalDate released, UUID print) {}

    @BeforeAll
    static void start() {
        DEPLOYMENT.onEveryShard("""
                CREATE TABLE movies (id bigint PRIMARY KEY, title text, year int, genre text, "cast" text[], director text,
                    budget numeric, shown_at timestamptz, cut_at timestamp, released date, print uuid)""");
        DEPLOYMENT.shard(0).execute("""
                INSERT INTO movies VALUES (1, 'Big', 1988, 'Comedy', '{Tom Hanks}'),
                                          (2, 'Toy Story', 1995, NULL, '{Tom Hanks,Tim Allen}');
                INSERT INTO movies (id, budget, shown_at, cut_at, released, print) VALUES
                    (5, 9007199254740993.000000000000000010, '2027-01-04 14:00:00.123456+02', 'infinity',
                     '0044-03-15 BC', '%s')""".formatted(PRINT));
        DEPLOYMENT.shard(1).execute("""
                INSERT INTO movies VALUES (3, 'Forrest Gump', 1994, 'Drama', '{Tom Hanks,Robin Wright}', 'Robert Zemeckis'),
                                          (4, 'Cast Away', 2000, 'Drama', '{Tom Hanks,Helen Hunt}', NULL)""");
        DEPLOYMENT.configure("""
                topics: {partitions: 2}
                entities:
                  movie: {table: public.movies, fetch: all}
                  message: {}
                indexes:
                  movies_by_actor:
                    entity: movie
                    partition_key: [{field: cast, ignore_case: true}]
                    sort_key: [{field: year, order: desc}, title]
                    include: [genre]
                  releases:
                    entity: movie
                    partition_key: [print, budget]
                    sort_key: [shown_at, cut_at, released]
                  unread_messages:
                    entity: message
                    partition_key: [recipient.id]
                    sort_key: [{field: sent_at, type: timestamp}]
                    where: {read: false}
                """).apply();
        DEPLOYMENT.startRelay();
        Service projector = DEPLOYMENT.start(
                DEPLOYMENT.launcher().with("SIDEKEY_HTTP_ADMIN_TOKENS", TOKEN),
                Ports.free(),
                "projector",
                "--data",
                "projector");
        url = "http://127.0.0.1:" + projector.port();
        sidekey = SidekeyClient.at(url)
                .token(TOKEN)
                .timeout(Waiting.PATIENCE)
                .attempts(Integer.MAX_VALUE)
                .build();

        // Nothing has waited for the services: the client's retries carry it through their start.
        assertThat(sidekey.count(HANKS.consistent(Waiting.PATIENCE)).value()).isEqualTo(3);
    }

    @Test
    void mapsEntriesToRecordsAcrossPages() {
        assertThat(sidekey.query(HANKS.pageSize(2), Movie.class))
                .containsExactly(
                        new Movie(4, "shard1", "Cast Away", 2000, "Drama"),
                        new Movie(2, "shard0", "Toy Story", 1995, null),
                        new Movie(3, "shard1", "Forrest Gump", 1994, "Drama"));
        assertThat(sidekey.query(HANKS, Movie.class).stream()
                        .limit(2)
                        .map(Movie::title)
                        .toList())
                .containsExactly("Cast Away", "Toy Story");
    }

    @Test
    void pagesByCursorAndCounts() {
        Instant before = Instant.now().truncatedTo(ChronoUnit.MILLIS);

        Page<Movie> first = sidekey.page(HANKS.pageSize(2), Movie.class);
        Page<Movie> second = sidekey.page(HANKS.pageSize(2).after(first.cursor()), Movie.class);
        Count count = sidekey.count(HANKS.consistent());

        assertThat(second.entries()).extracting(Movie::title).containsExactly("Forrest Gump");
        assertThat(second.cursor()).isNull();
        assertThat(count.value()).isEqualTo(3);
        assertThat(count.asOf()).isAfterOrEqualTo(before);
    }

    @Test
    void theServerUnderstandsEveryOperatorAndOption() {
        assertThat(ids(eq("year", 1994))).containsExactly("3");
        assertThat(ids(ne("genre", "Drama"))).containsExactly("1");
        assertThat(ids(gt("year", 1988), lte("year", 1995))).containsExactly("2", "3");
        assertThat(ids(gte("year", 1988), lt("year", 1995))).containsExactly("3", "1");
        assertThat(ids(in("year", 1988, 2000))).containsExactly("4", "1");
        assertThat(ids(in("year", List.of()))).isEmpty();
        assertThat(ids(prefix("title", "Toy"))).containsExactly("2");
        assertThat(ids(exists("genre"))).containsExactly("4", "3", "1");
        assertThat(ids(missing("genre"))).containsExactly("2");
        assertThat(ids(HANKS.reverse().sources("shard1").consistent(Duration.ofSeconds(30))))
                .containsExactly("3", "4");
        assertThat(sidekey.count(Query.on("movies_by_actor").scan()).value()).isEqualTo(7);
    }

    @Test
    void numbersAndTimesMakeTheRoundTripExactly() {
        Release release = new Release(
                new BigDecimal("9007199254740993.000000000000000010"),
                Instant.parse("2027-01-04T12:00:00.123456Z"),
                LocalDateTime.MAX,
                LocalDate.of(-43, 3, 15),
                PRINT);
        Query query = Query.on("releases")
                .where(eq("print", PRINT), eq("budget", release.budget()), eq("shown_at", release.shownAt()))
                .where(eq("cut_at", release.cutAt()), eq("released", release.released()));

        assertThat(sidekey.query(query, Release.class)).containsExactly(release);
    }

    @Test
    void fetchFillsComponentsFromTheRow() {
        assertThat(sidekey.query(HANKS.sources("shard1").fetch(), Credits.class))
                .containsExactly(
                        new Credits("Cast Away", List.of("Tom Hanks", "Helen Hunt"), Optional.empty()),
                        new Credits(
                                "Forrest Gump", List.of("Tom Hanks", "Robin Wright"), Optional.of("Robert Zemeckis")));
    }

    @Test
    void documentsCommitAndRollBackWithTheCallersTransaction() throws SQLException {
        Instant sent = Instant.parse("2027-01-04T12:00:00Z");
        Query unread =
                Query.on("unread_messages").where(eq("recipient.id", "u7")).consistent(Waiting.PATIENCE);
        try (Connection connection = DEPLOYMENT.shard(0).connect()) {
            connection.setAutoCommit(false);
            Documents.append(connection, "message", "41", """
                    {"recipient": {"id": "u7"}, "sent_at": "2027-01-03 10:00+02", "read": false}""");
            connection.commit();
            Documents.append(connection, "message", "undone", new Message(new Recipient("u7"), sent, false));
            Documents.remove(connection, "message", "41");
            connection.rollback();
            assertThat(sidekey.query(unread, Unread.class))
                    .containsExactly(new Unread("41", "u7", Instant.parse("2027-01-03T08:00:00Z")));

            Documents.append(connection, "message", "42", new Message(new Recipient("u7"), sent, false));
            Documents.remove(connection, "message", "41");
            connection.commit();
            assertThat(sidekey.query(unread, Unread.class)).containsExactly(new Unread("42", "u7", sent));

            assertThatExceptionOfType(SQLException.class)
                    .isThrownBy(() -> Documents.append(connection, "mesage", "1", "{}"))
                    .withMessageContaining("no document entity 'mesage'");
        }
    }

    @Test
    void errorsCarryTheServersCodeAndMessage() {
        assertRefused(sidekey, HANKS.where(eq("yaer", 1)), "bad_query", "Did you mean 'year'?");
        assertRefused(sidekey, Query.on("movies"), "index_not_found", "movies");
        assertRefused(SidekeyClient.at(url).build(), HANKS, "unauthorized", "Bearer");
    }

    private static void assertRefused(SidekeyClient client, Query query, String code, String message) {
        assertThatExceptionOfType(SidekeyClientException.class)
                .isThrownBy(() -> client.page(query))
                .withMessageContaining(message)
                .extracting(SidekeyClientException::code)
                .isEqualTo(code);
    }

    private static List<String> ids(Condition... conditions) {
        return ids(Query.on("movies_by_actor").where(eq("cast", "Tom Hanks")).where(conditions));
    }

    private static List<String> ids(Query query) {
        return sidekey.query(query).stream().map(Entry::id).toList();
    }
}
