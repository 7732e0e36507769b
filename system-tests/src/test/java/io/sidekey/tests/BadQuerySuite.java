package io.sidekey.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Http;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A bad query over HTTP gets its reason, never an empty answer. */
interface BadQuerySuite {
    String PATH = "/v1/indexes/movies_by_actor/query";

    Deployment deployment();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            cast=a&year=soon                                     | 'soon' in the condition on 'year' is not a number
            {"where": {"cast": true}}                            | is not text
            {"where": {"cast": "a", "genre": false}}             | is not text
            cast=a&yaer=1                                        | Did you mean 'year'?
            {"where": {"cast": "a", "gnere": 1}}                 | Did you mean 'genre'?
            cast=a&limt=1                                        | Did you mean 'limit'?
            {"where": {"cast": "a"}, "revers": true}             | Did you mean 'reverse'?
            cast=a&year.gtee=1                                   | Did you mean 'gte'?
            cast=a&genre.prefx=D                                 | Did you mean 'prefix'?
            {"where": {"cast": "a", "year": {"between": 1}}}     | unknown operator 'between'
            cast=a&year.prefix=19                                | 'prefix' works on text alone
            cast=a&sources=shard7                                | has no source 'shard7'
            cast=a&limit=10001                                   | from 1 to 10000
            cast=a&count=true&fetch=true                         | takes no 'fetch'
            cast=a&cursor=AAAA                                   | The cursor does not come from this query
            year=1994                                            | set 'scan'
            {"where": {"cast": {"prefix": "Tom"}}}               | set 'scan'
            cast=a&year.lt=1e1000000000000000000                 | more than 18 digits
            {"where": {"year": 1e1000000000000000000}}           | more than 18 digits
            {"where": {"cast": "a"}                              | cannot be read as JSON
            """)
    default void aBadQueryGetsItsReason(String query, String reason) {
        Http http = deployment().http();
        assertBad(query.startsWith("{") ? http.post(PATH, query) : http.get(PATH + "?" + query), reason);
    }

    @Test
    default void aCursorServesOnlyItsOwnQuery() {
        Http http = deployment().http();
        String cursor = "&cursor="
                + http.get(PATH + "?scan=true&limit=1").json().get("cursor").asText();

        http.get(PATH + "?scan=true" + cursor).assertStatus(200);
        for (String other : List.of(
                PATH + "?scan=true&reverse=true", PATH + "?cast=Tom+Hanks", "/v1/indexes/inbox/query?scan=true")) {
            assertBad(http.get(other + cursor), "The cursor does not come from this query");
        }
    }

    @Test
    default void aHugeExponentWithinTheLimitIsCompared() {
        assertThat(deployment()
                        .http()
                        .get(PATH + "?cast=Tom+Hanks&year.lt=1e999999999999999999")
                        .json()
                        .get("entries"))
                .hasSize(2);
    }

    @Test
    default void aVeryLongListIsRefusedAtItsLimit() {
        deployment().http().post(PATH, anyOf(1_000)).assertStatus(200);
        assertBad(deployment().http().post(PATH, anyOf(100_000)), "lists 100000 values, and the limit is 1000");
    }

    /** Java's own client refuses to send most of these. */
    @ParameterizedTest
    @ValueSource(strings = {"100%", "%zz", "%4", "%FF", "%C3"})
    default void badPercentEncodingIsRefused(String value) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), deployment().http().port())) {
            socket.getOutputStream()
                    .write("GET %s?cast=%s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
                            .formatted(PATH, value)
                            .getBytes(UTF_8));

            assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
                    .startsWith("HTTP/1.1 400")
                    .contains("bad_query", "not percent-encoded");
        }
    }

    @Test
    default void aBodyIsRefusedOneBytePastItsLimit() {
        String query = "{\"scan\": true}";
        String largest = query + " ".repeat((1 << 20) - query.length());

        deployment().http().post(PATH, largest).assertStatus(200);
        assertRefused(deployment().http().post(PATH, largest + " "), 413, "request_too_large", "over 1048576 bytes");
    }

    @Test
    default void anUnknownIndexGetsTheNearestName() {
        assertRefused(
                deployment().http().get("/v1/indexes/movie_by_actors/query?cast=a"),
                404,
                "index_not_found",
                "Did you mean 'movies_by_actor'?");
    }

    private static Object anyOf(int values) {
        return Map.of(
                "where", Map.of("cast", Map.of("in", IntStream.range(0, values).toArray())));
    }

    private static void assertBad(Http.Response answer, String reason) {
        assertRefused(answer, 400, "bad_query", reason);
    }

    private static void assertRefused(Http.Response answer, int status, String code, String reason) {
        assertThat(answer.assertStatus(status).json().at("/error/code").asText())
                .isEqualTo(code);
        assertThat(answer.json().at("/error/message").asText()).contains(reason);
    }
}
