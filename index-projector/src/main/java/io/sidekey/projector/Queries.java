package io.sidekey.projector;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.query.Page;
import io.sidekey.model.query.Query;
import io.sidekey.model.query.QueryPlan;
import io.sidekey.projector.build.BuildView;
import io.sidekey.projector.build.RunningBuild;
import io.sidekey.topics.Build;
import io.sidekey.topics.Catalog;
import io.sidekey.topics.Ticket;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Answers a query whole from the build that serves its index, or not at all. */
final class Queries {
    private record Request(String index, Query query, long deadline, Executor executor) {}

    private final Builds builds;
    private final Supplier<Catalog> catalog;
    private final Barriers barriers;
    private final Fetcher fetcher;

    Queries(Builds builds, Supplier<Catalog> catalog, Barriers barriers, Fetcher fetcher) {
        this.builds = builds;
        this.catalog = catalog;
        this.barriers = barriers;
        this.fetcher = fetcher;
    }

    CompletableFuture<byte[]> answer(String index, Query query, Executor executor) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(query.timeoutMs());
        return attempt(new Request(index, query, deadline, executor), null);
    }

    /** After each wait it starts again from the catalog, since another build may serve by then. */
    private CompletableFuture<byte[]> attempt(Request request, @Nullable Ticket ticket) {
        return CompletableFuture.completedFuture(request)
                .thenComposeAsync(started -> acrossSwitches(started, ticket), request.executor());
    }

    private CompletableFuture<byte[]> acrossSwitches(Request request, @Nullable Ticket ticket) {
        while (true) {
            Catalog seen = catalog.get();
            try {
                return answerOrWait(seen, request, ticket);
            } catch (SidekeyException e) {
                // A switch may have closed the build under this read, and its successor can answer.
                if (e.code() != ErrorCode.INDEX_NOT_READY || catalog.get().equals(seen)) {
                    throw e;
                }
            }
        }
    }

    private CompletableFuture<byte[]> answerOrWait(Catalog seen, Request request, @Nullable Ticket ticket) {
        Query query = request.query();
        Build build = seen.buildOf(request.index());
        int position = build.indexNames().indexOf(request.index());
        QueryPlan plan = QueryPlan.of(
                build.entity().indexes().get(position),
                build.indexPartitions(),
                build.entity().sources(),
                query);
        BuildView view = seen.serves(build) ? view(build, plan) : null;
        if (view == null) {
            throw notReady(request.index(), build, seen);
        }
        if (query.consistent() && ticket == null) {
            return barriers.ticket(request.deadline())
                    .thenCompose(taken -> attempt(
                            request,
                            taken.orElseThrow(() -> timedOut(request, "could not write its barrier to Kafka"))));
        }
        List<String> behind = ticket == null ? List.of() : view.behind(ticket, plan.sources());
        if (ticket != null && !behind.isEmpty()) {
            if (System.nanoTime() - request.deadline() >= 0) {
                throw timedOut(request, "has not caught up with " + String.join(", ", behind));
            }
            return barriers.until(() -> !isBehind(build, plan, ticket), request.deadline())
                    .thenCompose(met -> attempt(request, ticket));
        }
        Instant asOf = view.asOf(plan.sources());
        Page page = plan.run(view.entries(position));
        return CompletableFuture.completedFuture(
                (query.fetch() ? plan.withRows(page, fetcher.rows(build.entity(), page)) : page).toJson(asOf));
    }

    private boolean isBehind(Build build, QueryPlan plan, Ticket ticket) {
        BuildView view = view(build, plan);
        return view != null && !view.behind(ticket, plan.sources()).isEmpty();
    }

    private @Nullable BuildView view(Build build, QueryPlan plan) {
        RunningBuild run = builds.running(build);
        return run == null ? null : run.view(plan.partitions());
    }

    private SidekeyException notReady(String index, Build build, Catalog seen) {
        return new SidekeyException(
                ErrorCode.INDEX_NOT_READY,
                "Index '%s' is %s. %s"
                        .formatted(
                                index,
                                seen.serves(build) ? "being restored on this projector" : "still loading",
                                Objects.requireNonNullElse(
                                        builds.problem(build), "Try again; 'sidekey status' shows its progress.")));
    }

    private static SidekeyException timedOut(Request request, String what) {
        return new SidekeyException(
                ErrorCode.TIMED_OUT,
                "Index '%s' %s in %d ms. Raise timeout_ms, or see 'sidekey status'."
                        .formatted(request.index(), what, request.query().timeoutMs()));
    }
}
