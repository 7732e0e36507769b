package io.sidekey.tests.capture;

import static io.sidekey.tests.harness.Waiting.eventually;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Http;
import io.sidekey.tests.harness.Service;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/** Triggers, backfill and the search for deletions must spell each key alike. The changes topic shows what they did. */
class RowIdsIT {
    /** More than a re-read's first two chunks. */
    private static final int ROWS = 400;

    /** A table whose key is made from its column {@code n}, and the id of the row where that is 1. */
    record Key(String table, String columns, String values, String firstId) {
        @Override
        public String toString() {
            return table;
        }
    }

    static final List<Key> KEYS = List.of(
            new Key("by_uuid", "id uuid PRIMARY KEY", "md5(n::text)::uuid", "c4ca4238-a0b9-2382-0dcc-509a6f75849b"),
            new Key("by_citext", "id citext PRIMARY KEY", "(ARRAY['a', 'B', 'c'])[n % 3 + 1] || n", "B1"),
            new Key("by_char", "id char(8) PRIMARY KEY", "n", "1"),
            new Key("by_domain", "id code PRIMARY KEY", "'c' || n", "c1"),
            new Key("by_collation", "id text COLLATE any_case PRIMARY KEY", "'Key' || n", "Key1"),
            new Key("by_numeric", "id numeric PRIMARY KEY", "n * 1.50", "1.5"),
            new Key(
                    "by_time",
                    "id timestamptz PRIMARY KEY",
                    "timestamptz '2027-01-01 09:00+09' + n * interval '0.25 s'",
                    "2027-01-01T00:00:00.25+00:00"),
            new Key(
                    "by_several",
                    "a int, b citext, c char(3), d date, e known_mood, PRIMARY KEY (b, a, c, d, e)",
                    "n / 3, (ARRAY['a', 'B\"', 'c'])[n % 3 + 1], 'x', '2027-01-01', 'glad'",
                    "[\"B\\\"\",0,\"x\",\"2027-01-01\",\"glad\"]"));

    @RegisterExtension
    static final Deployment deployment = Deployment.withShards(1);

    private static final Database shard = deployment.shard(0);

    @BeforeAll
    static void start() throws Exception {
        shard.execute("""
                CREATE EXTENSION citext;
                CREATE COLLATION any_case (provider = icu, locale = '@colStrength=secondary', deterministic = false);
                CREATE DOMAIN code AS varchar(8);
                CREATE TYPE mood AS ENUM ('sad', 'glad');
                CREATE DOMAIN known_mood AS mood;
                CREATE TABLE settings (n int, a timestamptz, b numeric, c interval, d float8, e bytea, f date,
                                       PRIMARY KEY (a, b, c, d, e, f));
                CREATE TABLE parted (n int, id int) PARTITION BY LIST (n);
                CREATE TABLE part_one PARTITION OF parted (PRIMARY KEY (id)) FOR VALUES IN (1);
                CREATE TABLE part_two PARTITION OF parted (PRIMARY KEY (id)) FOR VALUES IN (2)""");
        for (Key key : KEYS) {
            shard.execute("CREATE TABLE %s (n int, %s); INSERT INTO %1$s SELECT n, %s FROM generate_series(1, %d) n"
                    .formatted(key.table(), key.columns(), key.values(), ROWS));
        }
        shard.execute("ALTER DOMAIN code ADD CHECK (VALUE <> 'c7') NOT VALID");
        deployment.configure("""
                topics: {partitions: 2}
                entities:
                  settings: {table: settings, capture: [n]}
                  part_one: {table: part_one, capture: [n]}
                """
                + KEYS.stream()
                        .map(key -> "  %1$s: {table: %1$s, capture: [n]}\n".formatted(key.table()))
                        .collect(joining()));
        Setup.apply(deployment);
        Service relay = deployment.startRelay();
        // A backfill that is still to come would mend whatever a trigger gets wrong.
        relay.awaitLog("Read 0 rows of 'settings'").awaitLog("Read 0 rows of 'part_one'");
        KEYS.forEach(key -> relay.awaitLog("Read %d rows of '%s'".formatted(ROWS, key.table())));
    }

    @ParameterizedTest
    @FieldSource("KEYS")
    void aKeyHasOneIdInBackfillTriggersAndTheSearchForDeletions(Key key) {
        assertThat(awaitTopicEqualsTable(key.table())).hasSize(ROWS).containsEntry(key.firstId(), "1");

        // The rows that stay are put back unseen, so that only the re-read can tell them from the lost ones.
        shard.execute("""
                DELETE FROM %1$s WHERE n = 3;
                CREATE TEMPORARY TABLE kept AS SELECT * FROM %1$s WHERE n %% 2 = 1;
                TRUNCATE %1$s;
                ALTER TABLE %1$s DISABLE TRIGGER USER;
                INSERT INTO %1$s TABLE kept;
                ALTER TABLE %1$s ENABLE ALWAYS TRIGGER "sidekey.rows.%1$s", ENABLE ALWAYS TRIGGER "sidekey.truncate.%1$s"
                """.formatted(key.table()));
        assertThat(awaitTopicEqualsTable(key.table())).hasSize(ROWS / 2 - 1);
    }

    @Test
    void aKeyHasOneIdWhateverTheWritersSettingsAndScale() {
        String row = "'2027-01-02 03:04+00', %s, '1 day 2 hours', 0.1::float8 + 0.2::float8, '\\x00ff', '2027-03-04'";
        shard.execute("SET TimeZone = 'UTC'; INSERT INTO settings VALUES (1, %s)".formatted(row.formatted("1.0")));
        shard.execute("""
                DO $$ BEGIN
                  SET TimeZone = 'Asia/Tokyo'; SET DateStyle = 'German'; SET IntervalStyle = 'iso_8601';
                  SET extra_float_digits = -3; SET bytea_output = 'escape';
                  DELETE FROM settings;
                  INSERT INTO settings VALUES (2, %s);
                  RESET DateStyle;
                END $$""".formatted(row.formatted("1.00")));
        String id =
                "[\"2027-01-02T03:04:00+00:00\",1,\"1 day 02:00:00\",0.30000000000000004,\"\\\\x00ff\",\"2027-03-04\"]";
        assertThat(awaitTopicEqualsTable("settings")).containsOnlyKeys(id);
    }

    @Test
    void aKeyThatChangesOnlyItsLetterCaseGetsANewId() {
        awaitTopicEqualsTable("by_collation");
        shard.execute("UPDATE by_collation SET id = upper(id), n = -n WHERE n IN (5, 9)");
        assertThat(awaitTopicEqualsTable("by_collation")).containsKeys("KEY5", "KEY9");
    }

    @Test
    void aCapturedPartitionLosesRowsThatMoveToItsSibling() {
        shard.execute("INSERT INTO parted VALUES (1, 1), (1, 2)");
        assertThat(awaitTopicEqualsTable("part_one")).hasSize(2);
        shard.execute(
                "WITH added AS (INSERT INTO parted VALUES (1, 3) RETURNING id) UPDATE parted SET n = 2 FROM added");
        assertThat(awaitTopicEqualsTable("part_one")).containsOnlyKeys("3");
    }

    /** Returns each live row's {@code n} by its id. */
    private static Map<String, String> awaitTopicEqualsTable(String table) {
        Map<String, String> live = new HashMap<>();
        eventually(() -> {
            live.clear();
            for (var record : deployment.kafka().records(deployment.kafka().changesTopic(table))) {
                if (!record.key().startsWith("/")) {
                    live.compute(
                            record.key().substring("shard0/".length()),
                            (id, before) -> record.value().equals("null")
                                    ? null
                                    : Http.parse(record.value()).get("n").asText());
                }
            }
            assertThat(live.values()).containsExactlyInAnyOrderElementsOf(shard.column("SELECT n FROM " + table));
        });
        return live;
    }
}
