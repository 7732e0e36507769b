package io.sidekey.cli;

import io.sidekey.cli.apply.Plan;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "apply",
        sortOptions = false,
        description = "Install the outbox and triggers, create the topics and register the indexes. Repeatable.")
final class ApplyCommand implements Callable<Integer> {
    static final Duration LOCK_PATIENCE = Duration.ofMinutes(1);

    @Mixin
    final Context context = new Context();

    @Option(names = "--dry-run", description = "Print the plan, and change nothing.")
    boolean dryRun;

    @Option(names = "--check", description = "As --dry-run, and exit 1 if changes are pending.")
    boolean check;

    @Option(names = "--prune", description = "Allow the plan to drop indexes, entities and sources.")
    boolean prune;

    @Option(names = "--wait", description = "Return only once every index is ready.")
    boolean wait;

    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "How long to wait for a table's lock (default: 1m) and for --wait (default: no limit).")
    @Nullable
    Duration timeout;

    @Option(names = "--json", description = "Print the plan as JSON.")
    boolean json;

    @Override
    public Integer call() throws InterruptedException {
        PrintWriter progress = json ? context.err() : context.out();
        try (Plan plan = new Plan(context.configuration())) {
            if (json) {
                Terminal.json(context.out(), plan.summary());
            } else {
                plan.print(context.out());
            }
            if (dryRun || check) {
                return check && !plan.summary().changes().isEmpty() ? 1 : 0;
            }
            if (!prune) {
                plan.refuseDrops();
            }
            plan.run(Objects.requireNonNullElse(timeout, LOCK_PATIENCE), progress);
            if (wait) {
                plan.awaitIndexes(timeout, progress);
            }
        }
        return 0;
    }
}
