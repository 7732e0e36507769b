package io.sidekey.benchmarks;

import io.sidekey.tests.harness.Deployment;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the stages in rounds, each on new databases and topics, and prints the median and spread of each figure. */
@Command(name = "benchmarks/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Benchmark implements Callable<Integer> {
    /** What can follow the backlog, which every round starts with. */
    enum Stage {
        LAG,
        CONSISTENT,
        DEPTH
    }

    @Option(names = "--rows", description = "Inserts. Twice as many changes follow.")
    int rows = 1_000_000;

    @Option(names = "--seed")
    long seed = 1;

    @Option(names = "--rounds")
    int rounds = 3;

    @Option(names = "--seconds", description = "How long each stage under live load is measured.")
    int seconds = 30;

    @Option(names = "--rate", description = "Changes a second of live load.")
    int rate = 2_000;

    @Option(names = "--skip", split = ",", description = "Any of: ${COMPLETION-CANDIDATES}.")
    Set<Stage> skipped = EnumSet.noneOf(Stage.class);

    private Benchmark() {}

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Benchmark())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Figures figures = new Figures();
        for (int round = 0; round < rounds; round++) {
            try (Deployment deployment = Deployment.withShards(2)) {
                round(deployment, figures);
            }
        }
        figures.print(System.out);
        return 0;
    }

    private void round(Deployment deployment, Figures figures) throws Exception {
        Workload workload = new Workload(seed, rows);
        Pipeline pipeline = new Pipeline(deployment);
        pipeline.stop();
        long changes = workload.writeBacklog(deployment.shards());
        deployment.shard(0).execute("CHECKPOINT");

        long start = System.nanoTime();
        pipeline.start();
        figures.add("Backlog to queryable, source changes a second", changes * 1e9 / (System.nanoTime() - start));
        pipeline.addUsage(figures);

        Duration measured = Duration.ofSeconds(seconds);
        if (!skipped.containsAll(Set.of(Stage.LAG, Stage.CONSISTENT))) {
            try (LiveLoad load = new LiveLoad(workload, deployment.shards(), rate)) {
                if (!skipped.contains(Stage.LAG)) {
                    figures.addPercentiles("Lag", Freshness.lag(deployment, measured));
                }
                if (!skipped.contains(Stage.CONSISTENT)) {
                    figures.addPercentiles("Consistent read", Freshness.consistentReads(deployment, measured));
                }
                figures.add("Live load reached, changes a second", load.rate());
            }
        }
        pipeline.awaitCaughtUp();
        Oracle.check(deployment);
        if (!skipped.contains(Stage.DEPTH)) {
            Depth.measure(deployment, pipeline, rows, figures);
        }
    }
}
