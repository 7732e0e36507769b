package io.sidekey.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A server that gives queued answers, and a clock that moves only when the client sleeps. */
final class FakeProjector implements Time, BeforeEachCallback, AfterEachCallback {
    static final Instant START = Instant.parse("2027-01-04T12:00:00Z");
    static final Query QUERY = Query.on("movies");

    record Request(String path, String authorization, String body) {}

    final List<Request> requests = new CopyOnWriteArrayList<>();
    final List<Duration> pauses = new CopyOnWriteArrayList<>();
    private final Queue<HttpHandler> answers = new ConcurrentLinkedQueue<>();
    private HttpServer server;

    static SidekeyClientException failure(ThrowingCallable call) {
        return catchThrowableOfType(SidekeyClientException.class, call);
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    SidekeyClient.Builder builder() {
        return SidekeyClient.at(url()).time(this);
    }

    SidekeyClient client() {
        return builder().build();
    }

    FakeProjector then(HttpHandler answer) {
        answers.add(answer);
        return this;
    }

    FakeProjector thenAnswer(int status, String body) {
        return then(exchange -> send(exchange, status, body));
    }

    FakeProjector thenPage(String cursor, String... ids) {
        List<String> entries = List.of(ids).stream()
                .map("{\"id\": \"%s\", \"source\": \"s\", \"key\": {}, \"fields\": {}}"::formatted)
                .toList();
        return thenAnswer(
                200,
                "{\"entries\": %s, \"cursor\": %s, \"as_of\": \"%s\"}"
                        .formatted(entries, cursor == null ? null : '"' + cursor + '"', START));
    }

    FakeProjector thenNotReady(String retryAfter) {
        return then(exchange -> {
            exchange.getResponseHeaders().add("Retry-After", retryAfter);
            send(exchange, 503, "{\"error\": {\"code\": \"index_not_ready\", \"message\": \"Loading.\"}}");
        });
    }

    @Override
    public Instant now() {
        return START.plusNanos(nanos());
    }

    @Override
    public long nanos() {
        return pauses.stream().mapToLong(Duration::toNanos).sum();
    }

    @Override
    public void sleep(Duration pause) {
        pauses.add(pause);
    }

    @Override
    public void beforeEach(ExtensionContext context) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(new Request(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders().getFirst("Authorization"),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
            answers.remove().handle(exchange);
        });
        server.start();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        server.stop(0);
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
        exchange.close();
    }
}
