package io.sidekey.benchmarks;

import io.sidekey.tests.harness.Database;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** Seeded movies of about 390 bytes, and the changes to them. A movie lives on the shard that its id's parity names. */
final class Workload {
    static final String TABLE = """
            CREATE TABLE movies (
              id bigint PRIMARY KEY, title text, year int, genre text, "cast" text[], views bigint, plot text)""";

    static final String DEFINITIONS = """
            topics: {partitions: 4}
            entities:
              movie: {table: public.movies}
            indexes:
              by_actor: {entity: movie, partition_key: [cast], include: [title, year]}
              by_genre: {entity: movie, partition_key: [genre], sort_key: [year]}
              by_title: {entity: movie, partition_key: [title], include: [year]}
            """;

    private static final int BATCH = 10_000;

    /** Each statement takes ids, and numbers to draw the new values from. */
    enum Kind {
        UNINDEXED(60, "UPDATE movies SET views = n FROM"),
        CAST(20, "UPDATE movies SET \"cast\"[1 + n % 4] = 'Actor Number ' || n / 4 % 200000 FROM"),
        YEAR(10, "UPDATE movies SET year = 1900 + (year - 1899 + n % 124) % 125 FROM"),
        TITLE(5, "UPDATE movies SET title = 'The Film ' || left(md5(n::text), 12) FROM"),
        DELETION(5, "DELETE FROM movies USING");

        private final int percent;
        private final String forMany;
        private final String forOne;

        Kind(int percent, String statement) {
            this.percent = percent;
            this.forMany = statement + " unnest(?::bigint[], ?::bigint[]) change (target, n) WHERE id = target";
            this.forOne = statement + " (VALUES (?::bigint, ?::bigint)) change (target, n) WHERE id = target";
        }
    }

    record Change(Kind kind, int id, long number) {}

    private final SplittableRandom random;
    private final long seed;
    private final int rows;
    private final BitSet deleted = new BitSet();

    Workload(long seed, int rows) {
        this.random = new SplittableRandom(seed);
        this.seed = seed;
        this.rows = rows;
    }

    synchronized Change next() {
        int id;
        do {
            id = 1 + random.nextInt(rows);
        } while (deleted.get(id));
        int draw = random.nextInt(100);
        int kind = 0;
        while (draw >= Kind.values()[kind].percent) {
            draw -= Kind.values()[kind++].percent;
        }
        deleted.set(id, Kind.values()[kind] == Kind.DELETION);
        return new Change(Kind.values()[kind], id, random.nextLong(1L << 40));
    }

    /** Returns the number of rows that the databases say they inserted, updated and deleted. */
    long writeBacklog(List<Database> shards) {
        Map<Integer, List<List<Change>>> batches = new HashMap<>();
        for (int left = 2 * rows; left > 0; ) {
            // One statement changes a row once, however often it is named.
            Map<Integer, Change> batch = new HashMap<>();
            for (Change change = next(); ; change = next()) {
                Change displaced = batch.put(change.id(), change);
                if (displaced == null && (--left == 0 || batch.size() == Math.min(BATCH, rows / 10))) {
                    break;
                }
            }
            batch.values().stream()
                    .collect(Collectors.groupingBy(change -> List.of(change.id() % 2, change.kind())))
                    .values()
                    .forEach(group -> batches.computeIfAbsent(group.get(0).id() % 2, shard -> new ArrayList<>())
                            .add(group));
        }
        return batches.entrySet().parallelStream()
                .mapToLong(shard -> write(shards.get(shard.getKey()), shard.getKey(), shard.getValue()))
                .sum();
    }

    private long write(Database shard, int parity, List<List<Change>> groups) {
        try (Connection connection = connect(shard);
                PreparedStatement insert = connection.prepareStatement("""
                        INSERT INTO movies
                        SELECT id, 'The Film ' || left(md5(n::text), 12), 1900 + n % 125, 'Genre ' || n / 125 % 20,
                               ARRAY(SELECT 'Actor Number ' || abs(hashint8extended(n, role) % 200000)
                                     FROM generate_series(1, 4) role),
                               0, repeat(md5(id::text), 6)
                        FROM generate_series(?::bigint, ?, 2) id, abs(hashint8extended(id, ?) / 2) n""")) {
            insert.setInt(1, 2 - parity);
            insert.setInt(2, rows);
            insert.setLong(3, seed);
            long written = insert.executeUpdate();
            for (List<Change> group : groups) {
                written += apply(connection, group);
            }
            return written;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The table has no statistics yet, and a change should cost one lookup by key. */
    static Connection connect(Database shard) throws SQLException {
        Connection connection = shard.connect();
        try (Statement statement = connection.createStatement()) {
            statement.execute(
                    "SET enable_hashjoin = off; SET enable_mergejoin = off; SET plan_cache_mode = force_generic_plan");
        }
        return connection;
    }

    static int apply(Connection connection, Change change) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(change.kind().forOne)) {
            statement.setLong(1, change.id());
            statement.setLong(2, change.number());
            return statement.executeUpdate();
        }
    }

    /** The changes are of one kind, and for one shard. */
    private static int apply(Connection connection, List<Change> changes) throws SQLException {
        try (PreparedStatement statement =
                connection.prepareStatement(changes.get(0).kind().forMany)) {
            statement.setObject(1, changes.stream().mapToLong(Change::id).toArray());
            statement.setObject(2, changes.stream().mapToLong(Change::number).toArray());
            return statement.executeUpdate();
        }
    }
}
