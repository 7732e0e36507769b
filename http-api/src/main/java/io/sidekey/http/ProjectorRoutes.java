package io.sidekey.http;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.sidekey.model.Documents;
import io.sidekey.model.ErrorCode;
import io.sidekey.model.Limits;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.query.Query;
import io.sidekey.model.settings.HttpSettings;
import io.sidekey.projector.Projector;
import io.sidekey.topics.Build;
import io.sidekey.topics.Catalog;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The projector's API under {@code /v1}. Whatever can block runs off the event loop. */
public final class ProjectorRoutes implements Handler<HttpServerRequest> {
    private static final Pattern QUERY = Pattern.compile("/v1/indexes/([^/]+)/query");
    private static final int QUEUED_REQUESTS = 10_000;

    private final Projector projector;
    private final Access access;

    // Fetches, counts and reports can take long, so each has its own threads, and holds up no plain read.
    private final Executor readers = pool("reader", 4 * Runtime.getRuntime().availableProcessors());
    private final Executor fetchers = pool("fetcher", 16);
    private final Executor counters = pool("counter", 4);
    private final Executor reporters = pool("reporter", 4);

    private ProjectorRoutes(Projector projector, Access access) {
        this.projector = projector;
        this.access = access;
    }

    public static HttpServer serve(Projector projector, HttpSettings settings, int port) {
        Access access = new Access(settings.adminTokens());
        return new HttpServer(settings.bind(), port, projector::problems, new ProjectorRoutes(projector, access));
    }

    @Override
    public void handle(HttpServerRequest request) {
        try {
            HostAndPort authority = request.authority();
            access.check(
                    authority == null ? request.getHeader("Host") : authority.host(),
                    request.getHeader("Authorization"));
            String path = String.valueOf(request.path());
            switch (path) {
                case "/v1/status" -> report(request, projector::status);
                case "/v1/indexes" -> report(request, this::indexes);
                case "/v1/dead-letters" -> report(request, () -> Map.of("dead_letters", projector.deadLetters()));
                default -> query(request, QUERY.matcher(path));
            }
        } catch (RuntimeException e) {
            Responses.fail(request, e);
        }
    }

    private void query(HttpServerRequest request, Matcher path) {
        if (!path.matches()) {
            throw Responses.noRoute(request);
        }
        String index = path.group(1);
        allow(request, HttpMethod.GET, HttpMethod.POST);
        if (request.method().equals(HttpMethod.GET)) {
            answer(request, index, () -> Query.fromParameters(QueryString.parse(request.query())));
        } else if (request.query() != null && !request.query().isEmpty()) {
            throw new SidekeyException(
                    ErrorCode.BAD_QUERY, "A POST takes its whole query in the body. Move the URL's parameters there.");
        } else {
            readBody(request, body -> answer(request, index, () -> Query.fromJson(body.getBytes())));
        }
    }

    private void answer(HttpServerRequest request, String index, Supplier<Query> parser) {
        try {
            Query query = parser.get();
            respond(
                    request,
                    projector.query(index, query, query.fetch() ? fetchers : query.count() ? counters : readers));
        } catch (RuntimeException e) {
            Responses.fail(request, e);
        }
    }

    private Object indexes() {
        Catalog catalog = projector.catalog();
        return Map.of(
                "indexes",
                catalog.indexNames().stream()
                        .map(name -> {
                            Build build = catalog.buildOf(name);
                            return Map.of(
                                    "name", name,
                                    "entity", build.entity().name(),
                                    "ready", catalog.serves(build),
                                    "definition",
                                            build.entity()
                                                    .indexes()
                                                    .get(build.indexNames().indexOf(name)));
                        })
                        .toList());
    }

    private void report(HttpServerRequest request, Supplier<Object> document) {
        allow(request, HttpMethod.GET);
        respond(request, CompletableFuture.supplyAsync(() -> Documents.write(document.get()), reporters));
    }

    private static void respond(HttpServerRequest request, CompletableFuture<byte[]> json) {
        Future.fromCompletionStage(json, Vertx.currentContext())
                .onComplete(
                        answer -> Responses.sendJson(request, 200, answer),
                        failure -> Responses.fail(request, failure));
    }

    /** A full queue is a quick 503. Threads end when idle, so a pool needs no closing. */
    private static Executor pool(String name, int threads) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                threads,
                threads,
                1,
                TimeUnit.MINUTES,
                new LinkedBlockingQueue<>(QUEUED_REQUESTS),
                new ThreadFactoryBuilder()
                        .setNameFormat(name + "-%d")
                        .setDaemon(true)
                        .build(),
                (task, full) -> {
                    throw new SidekeyException(ErrorCode.SERVER_UNAVAILABLE, "The projector is overloaded. Try again.");
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    private static void allow(HttpServerRequest request, HttpMethod... methods) {
        if (!List.of(methods).contains(request.method())) {
            String allowed = String.join(
                    ", ", Arrays.stream(methods).map(HttpMethod::name).toList());
            request.response().putHeader("Allow", allowed);
            throw new SidekeyException(ErrorCode.METHOD_NOT_ALLOWED, "This path takes only %s.".formatted(allowed));
        }
    }

    /** Past the limit it answers at once, and drops the rest as it arrives, so that the client gets to read the answer. */
    private static void readBody(HttpServerRequest request, Handler<Buffer> then) {
        Buffer body = Buffer.buffer();
        request.endHandler(end -> then.handle(body));
        request.handler(chunk -> {
            if (body.appendBuffer(chunk).length() > Limits.REQUEST_BYTES) {
                request.handler(null).endHandler(null);
                Responses.fail(
                        request,
                        new SidekeyException(
                                ErrorCode.REQUEST_TOO_LARGE,
                                "The body is over %d bytes. Split the query into smaller ones."
                                        .formatted(Limits.REQUEST_BYTES)));
            }
        });
    }
}
