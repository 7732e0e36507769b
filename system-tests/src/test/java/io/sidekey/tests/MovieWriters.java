package io.sidekey.tests;

import io.sidekey.tests.harness.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

/** An application that keeps changing movies, with two connections to each shard that fight over the same rows. */
final class MovieWriters implements AutoCloseable {
    private static final int HOT_IDS = 50;
    private static final List<String> STATEMENTS = List.of(
            "UPDATE movies SET \"cast\" = array_append(\"cast\"[2:], actor) FROM args WHERE id = target",
            "UPDATE movies SET year = number FROM args WHERE id = target",
            "UPDATE movies SET title = 'Title ' || number FROM args WHERE id = target",
            "UPDATE movies SET genres = ARRAY['Genre ' || number] FROM args WHERE id = target",
            "UPDATE movies SET views = number FROM args WHERE id = target",
            "DELETE FROM movies USING args WHERE id = target",
            """
            INSERT INTO movies (id, title, year, "cast") SELECT target, 'New', number, ARRAY[actor] FROM args
            ON CONFLICT (id) DO UPDATE SET "cast" = excluded."cast"
            """);

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> writers = new ArrayList<>();
    private final AtomicLong commits = new AtomicLong();
    private volatile boolean stopped;

    MovieWriters(List<Database> shards, int ids, List<String> actors, long seed) {
        for (int i = 0; i < 2 * shards.size(); i++) {
            Database shard = shards.get(i / 2);
            Random random = new Random(seed + i);
            writers.add(threads.submit(() -> {
                write(shard, ids, actors, random);
                return null;
            }));
        }
    }

    long commits() {
        return commits.get();
    }

    private void write(Database shard, int ids, List<String> actors, Random random)
            throws SQLException, InterruptedException {
        try (Connection connection = shard.connect()) {
            connection.setAutoCommit(false);
            while (!stopped) {
                int id = 1 + random.nextInt(random.nextBoolean() ? HOT_IDS : ids);
                for (int left = 1 + random.nextInt(3); left > 0; left--) {
                    try (PreparedStatement statement = connection.prepareStatement(
                            "WITH args (target, number, actor) AS (VALUES (?::int, ?::int, ?::text)) "
                                    + STATEMENTS.get(random.nextInt(STATEMENTS.size())))) {
                        statement.setInt(1, id);
                        statement.setInt(2, 1900 + random.nextInt(130));
                        statement.setString(3, actors.get(random.nextInt(actors.size())));
                        statement.execute();
                    }
                }
                // Held open for a moment, so that commit order differs from sequence order.
                Thread.sleep(random.nextInt(10));
                if (random.nextInt(10) == 0) {
                    connection.rollback();
                } else {
                    connection.commit();
                    commits.incrementAndGet();
                }
            }
        }
    }

    /** Throws if any write failed. */
    @Override
    public void close() throws ExecutionException, InterruptedException {
        stopped = true;
        threads.shutdown();
        for (Future<?> writer : writers) {
            writer.get();
        }
    }
}
