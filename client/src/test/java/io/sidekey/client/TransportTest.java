package io.sidekey.client;

import static io.sidekey.client.FakeProjector.QUERY;
import static io.sidekey.client.FakeProjector.failure;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TransportTest {
    @RegisterExtension
    final FakeProjector server = new FakeProjector();

    @Test
    void sendsTheTokenAndKeepsTheIndexNameInItsSegment() {
        server.thenPage(null);

        SidekeyClient.at(server.url() + "/sidekey/").token("s3cret\n").build().page(Query.on("a/b?c"));

        assertThat(server.requests)
                .containsExactly(
                        new FakeProjector.Request("/sidekey/v1/indexes/a%2Fb%3Fc/query", "Bearer s3cret", "{}"));
    }

    @Test
    void honoursRetryAfterAsSecondsOrADateAndOtherwiseBacksOff() {
        server.thenNotReady("2")
                .thenNotReady("Mon, 04 Jan 2027 12:00:07 GMT")
                .thenNotReady("soon")
                .thenNotReady("Mon, 04 Jan 2027 11:00:00 GMT")
                .thenPage(null, "1");

        assertThat(server.client().page(QUERY).entries()).hasSize(1);
        assertThat(server.pauses).containsExactly(ofSeconds(2), ofSeconds(5), ofMillis(400), ofMillis(800));
    }

    @Test
    void retriesADroppedConnectionAndAProxysRefusal() {
        server.then(HttpExchange::close).thenAnswer(503, "<html>").thenPage(null, "1");

        assertThat(server.client().page(QUERY).entries()).hasSize(1);
        assertThat(server.pauses).containsExactly(ofMillis(100), ofMillis(200));
    }

    @Test
    void givesUpAfterItsAttemptsWithTheLastFailure() {
        server.thenNotReady("1").then(HttpExchange::close).thenPage(null);

        SidekeyClientException failure =
                failure(() -> server.builder().attempts(2).build().page(QUERY));

        assertThat(failure).hasMessageContaining(server.url());
        assertThat(failure.code()).isEqualTo("server_unavailable");
        assertThat(failure.status()).isEmpty();
        assertThat(server.requests).hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"10", "999999999999999999"})
    void doesNotSleepPastTheDeadline(String retryAfter) {
        server.thenNotReady("20").thenNotReady(retryAfter).thenPage(null);

        assertThat(failure(() -> server.client().page(QUERY)).code()).isEqualTo("index_not_ready");
        assertThat(server.pauses).containsExactly(ofSeconds(20));
    }

    @Test
    void aConsistentReadsWaitIsAddedToTheDeadline() {
        server.thenNotReady("50").thenPage(null, "1");

        assertThat(server.client().page(QUERY.consistent(ofSeconds(60))).entries())
                .hasSize(1);
    }

    @Test
    void aStalledBodyTimesOut() {
        server.then(exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
        });
        SidekeyClient client = server.builder().timeout(ofMillis(500)).build();

        assertThat(failure(() -> client.page(QUERY)).code()).isEqualTo("timed_out");
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 401, 404, 500, 504})
    void otherErrorsArePassedOnAtOnce(int status) {
        server.thenAnswer(status, "{\"error\": {\"code\": \"a_newer_code\", \"message\": \"Why.\"}}");

        SidekeyClientException failure = failure(() -> server.client().page(QUERY));

        assertThat(failure).hasMessage("Why.");
        assertThat(failure.code()).isEqualTo("a_newer_code");
        assertThat(failure.status()).hasValue(status);
        assertThat(server.pauses).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "<html>",
                "{}",
                "null",
                "{\"entries\": [",
                "{\"entries\": [], \"count\": 1, \"as_of\": \"x\"}"
            })
    void aStrangersAnswerIsNoEmptyResult(String body) {
        server.thenAnswer(200, body).thenAnswer(200, body).thenAnswer(302, body);
        SidekeyClient client = server.client();

        assertThat(failure(() -> client.page(QUERY)).code()).isEqualTo("bad_answer");
        assertThat(failure(() -> client.count(QUERY)).code()).isEqualTo("bad_answer");
        assertThat(failure(() -> client.page(QUERY)).status()).hasValue(302);
    }

    @Test
    void anInterruptEndsARequestAndStaysSet() {
        Thread caller = Thread.currentThread();
        server.then(exchange -> caller.interrupt());

        assertInterrupted(server.client());
    }

    @Test
    void anInterruptEndsAPauseAndStaysSet() {
        server.thenNotReady("20");
        Time interrupting = new Time() {
            @Override
            public void sleep(Duration pause) throws InterruptedException {
                Thread.currentThread().interrupt();
                Time.super.sleep(pause);
            }
        };

        assertInterrupted(server.builder().time(interrupting).build());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"127.0.0.1:7700", "http://me:s3cret@127.0.0.1", "http://127.0.0.1?s3cret", "http://s3cret x"})
    void aWrongAddressIsRefusedWithoutShowingIt(String url) {
        assertThat(failure(() -> SidekeyClient.at(url)))
                .hasMessageContaining("Give an address")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void wrongSettingsAreRefused() {
        assertThat(failure(() -> server.builder().token("s3cret\nmore"))).hasMessageNotContaining("s3cret");
        assertThat(failure(() -> server.builder().timeout(Duration.ZERO))).hasMessageContaining("above zero");
        assertThat(failure(() -> server.builder().attempts(0))).hasMessageContaining("at least 1");
    }

    private void assertInterrupted(SidekeyClient client) {
        SidekeyClientException failure = failure(() -> client.page(QUERY));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(failure.code()).isEqualTo("interrupted");
        assertThat(server.requests).hasSize(1);
    }
}
