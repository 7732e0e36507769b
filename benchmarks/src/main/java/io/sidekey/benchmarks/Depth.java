package io.sidekey.benchmarks;

import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Http;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a page costs at either end of one very large key, and what counting costs in memory. */
final class Depth {
    private static final int PAGE = 100;
    private static final int SAMPLES = 1_000;
    private static final Map<String, String> KEY = Map.of("genre", "Deep");

    private Depth() {}

    static void measure(Deployment deployment, Pipeline pipeline, int entries, Figures figures) throws IOException {
        deployment
                .shard(0)
                .column(
                        "INSERT INTO movies (id, genre, year) SELECT 1e12 + 2 * n, 'Deep', n FROM generate_series(1, ?) n",
                        entries);
        pipeline.awaitCaughtUp();
        Http http = deployment.http();

        Map<String, Object> first = Map.of("where", KEY, "limit", PAGE);
        Map<String, Object> last = Map.of("where", KEY, "limit", PAGE, "cursor", cursorAfter(http, entries - PAGE));
        List<Double> firstMicros = new ArrayList<>();
        List<Double> lastMicros = new ArrayList<>();
        for (int i = 0; i < SAMPLES; i++) {
            firstMicros.add(micros(http, first));
            lastMicros.add(micros(http, last));
        }
        figures.add("First page of the large key, microseconds", Figures.percentile(firstMicros, 50));
        figures.add("Last page of the large key, microseconds", Figures.percentile(lastMicros, 50));

        double before = pipeline.projectorMebibytes();
        long start = System.nanoTime();
        long count = http.query("by_actor", Map.of("scan", true, "count", true))
                .assertStatus(200)
                .json()
                .get("count")
                .asLong();
        figures.add("Count of a whole index, entries a second", count * 1000 / Schedule.millisSince(start));
        Pages.forEach(http, "by_actor", Map.of("scan", true), page -> {});
        figures.add(
                "Projector's growth over that count and a full scan, resident MiB",
                pipeline.projectorMebibytes() - before);
    }

    private static String cursorAfter(Http http, int entries) {
        Map<String, Object> query = new HashMap<>(Map.of("where", KEY));
        for (int left = entries; left > 0; left -= Pages.LARGEST) {
            query.put("limit", Math.min(left, Pages.LARGEST));
            query.put(
                    "cursor",
                    http.query("by_genre", query)
                            .assertStatus(200)
                            .json()
                            .get("cursor")
                            .asText());
        }
        return String.valueOf(query.get("cursor"));
    }

    private static double micros(Http http, Map<String, Object> query) {
        long start = System.nanoTime();
        Http.Response page = http.query("by_genre", query);
        double micros = 1000 * Schedule.millisSince(start);
        if (page.assertStatus(200).json().get("entries").size() != PAGE) {
            throw new IllegalStateException("The page is not full.");
        }
        return micros;
    }
}
