package io.sidekey.benchmarks;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Each figure's value in each round. */
final class Figures {
    private final Map<String, List<Double>> rounds = new LinkedHashMap<>();

    void add(String name, double value) {
        rounds.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
        System.err.printf(Locale.ROOT, "%s: %,.1f%n", name, value);
    }

    void addPercentiles(String name, List<Double> millis) {
        add(name + ", p50 ms", percentile(millis, 50));
        add(name + ", p99 ms", percentile(millis, 99));
    }

    /** By nearest rank. */
    static double percentile(List<Double> values, int percent) {
        return values.stream().sorted().toList().get(Math.max(0, (int) Math.ceil(values.size() * percent / 100.0) - 1));
    }

    void print(PrintStream out) {
        out.println("| Figure | Median | Lowest | Highest |\n|---|---:|---:|---:|");
        rounds.forEach((name, values) -> out.printf(
                Locale.ROOT,
                "| %s | %,.1f | %,.1f | %,.1f |%n",
                name,
                percentile(values, 50),
                percentile(values, 0),
                percentile(values, 100)));
    }
}
