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
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Answers a query whole from the build that serves its index, or not at all. */
final class Queries {
    private final Builds builds;
    private final Supplier<Catalog> catalog;
    private final Supplier<Ticket> tickets;
    private final ProgressSignal progress;
    private final Fetcher fetcher;

    Queries(
            Builds builds,
            Supplier<Catalog> catalog,
            Supplier<Ticket> tickets,
            ProgressSignal progress,
            Fetcher fetcher) {
        this.builds = builds;
        this.catalog = catalog;
        this.tickets = tickets;
        this.progress = progress;
        this.fetcher = fetcher;
    }

    byte[] answer(String index, Query query) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(query.timeoutMs());
        while (true) {
            Catalog seen = catalog.get();
            try {
                return answer(seen, index, query, deadline);
            } catch (SidekeyException e) {
                // A switch may have closed the build under this read, and its successor can answer.
                if (e.code() != ErrorCode.INDEX_NOT_READY || catalog.get().equals(seen)) {
                    throw e;
                }
            }
        }
    }

    private byte[] answer(Catalog seen, String index, Query query, long deadline) throws InterruptedException {
        Build build = seen.buildOf(index);
        int position = build.indexNames().indexOf(index);
        QueryPlan plan = QueryPlan.of(
                build.entity().indexes().get(position),
                build.indexPartitions(),
                build.entity().sources(),
                query);
        if (!seen.serves(build)) {
            throw new SidekeyException(
                    ErrorCode.INDEX_NOT_READY,
                    "Index '%s' is still loading. Try again; 'sidekey status' shows its progress.".formatted(index));
        }
        BuildView view = view(build, index, plan);
        if (query.consistent()) {
            Ticket ticket = tickets.get();
            long count = progress.count();
            List<String> behind = view.behind(ticket, plan.sources());
            while (!behind.isEmpty()) {
                if (!progress.awaitAfter(count, deadline)) {
                    throw new SidekeyException(
                            ErrorCode.TIMED_OUT,
                            "Index '%s' has not caught up with %s in %d ms. 'sidekey status' shows why."
                                    .formatted(index, String.join(", ", behind), query.timeoutMs()));
                }
                count = progress.count();
                view = view(build, index, plan);
                behind = view.behind(ticket, plan.sources());
            }
        }
        Instant asOf = view.asOf(plan.sources());
        Page page = plan.run(view.entries(position));
        return (query.fetch() ? plan.withRows(page, fetcher.rows(build.entity(), page)) : page).toJson(asOf);
    }

    private BuildView view(Build build, String index, QueryPlan plan) {
        RunningBuild run = builds.running(build);
        BuildView view = run == null ? null : run.view(plan.partitions());
        if (view == null) {
            String problem = builds.problem(build);
            throw new SidekeyException(
                    ErrorCode.INDEX_NOT_READY,
                    "Index '%s' is being restored on this projector. %s"
                            .formatted(index, problem == null ? "Try again." : problem));
        }
        return view;
    }
}
