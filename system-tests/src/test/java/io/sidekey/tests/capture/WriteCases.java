package io.sidekey.tests.capture;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.StringReader;
import org.junit.jupiter.api.Test;
import org.postgresql.PGConnection;

/** The ways in which applications write. */
abstract class WriteCases extends Cases {
    @Test
    void aChangeThatCommitsAfterOneWithAHigherSequenceIsIndexed() throws Exception {
        try (Session slow = Session.on(shard);
                Session otherSlow = Session.on(otherShard)) {
            slow.run("BEGIN", "INSERT INTO things VALUES (1, 'slow')");
            otherSlow.run("BEGIN", "INSERT INTO things VALUES (1, 'slow')");
            pipeline.deployment.onEveryShard("INSERT INTO things VALUES (2, 'quick')");
            assertThat(pipeline.assertMirrors("things")).hasSize(2);
            slow.run("COMMIT");
            otherSlow.run("COMMIT");
        }
        assertThat(pipeline.assertMirrors("things")).hasSize(4);
    }

    @Test
    void whatATransactionOrASavepointRollsBackIsNotIndexed() throws Exception {
        try (Session session = Session.on(shard)) {
            session.run("BEGIN", "INSERT INTO things VALUES (1, 'undone')", "ROLLBACK");
            session.run("BEGIN", "INSERT INTO things VALUES (2, 'kept'), (3, 'kept')", "SAVEPOINT s");
            session.run(
                    "INSERT INTO things VALUES (4, 'undone')",
                    "UPDATE things SET tag = 'undone' WHERE id = 2",
                    "DELETE FROM things WHERE id = 3");
            session.run("ROLLBACK TO s", "COMMIT");
        }
        assertThat(pipeline.assertMirrors("things")).containsExactly("shard0/2=kept", "shard0/3=kept");
    }

    @Test
    void anIdThatIsDeletedAndInsertedAgainIsOneLiveRow() {
        shard.execute("INSERT INTO things VALUES (1, 'old'), (2, 'old'), (3, 'old')");
        shard.execute("DELETE FROM things WHERE id = 1");
        shard.execute("INSERT INTO things VALUES (1, 'new')");
        shard.execute("DELETE FROM things WHERE id = 2; INSERT INTO things VALUES (2, 'new')");
        shard.execute("""
                WITH gone AS (DELETE FROM things WHERE id = 3 RETURNING id)
                INSERT INTO things SELECT id, 'new' FROM gone""");
        assertThat(pipeline.assertMirrors("things")).hasSize(3);
    }

    @Test
    void aRowWhoseIdChangesIsIndexedUnderTheNewIdOnly() {
        shard.execute("INSERT INTO things VALUES (1, 'a'), (11, 'b'), (10, 'c')");
        shard.execute("UPDATE things SET id = id + 1");
        assertThat(pipeline.assertMirrors("things")).containsExactly("shard0/2=a", "shard0/12=b", "shard0/11=c");
    }

    @Test
    void copyIsCaptured() throws Exception {
        try (Session session = Session.on(shard)) {
            var copy = session.connection().unwrap(PGConnection.class).getCopyAPI();
            copy.copyIn("COPY things (id, tag) FROM STDIN", new StringReader("1\ta\n2\tb\n"));
            copy.copyIn("COPY items FROM STDIN", new StringReader("1\ta\n101\tb\n"));
        }
        assertThat(pipeline.assertMirrors("things")).hasSize(2);
        assertThat(pipeline.assertMirrors("items")).hasSize(2);
    }

    @Test
    void writesInTheReplicaRoleAreCaptured() {
        shard.execute("""
                SET session_replication_role = replica;
                INSERT INTO things VALUES (1, 'a');
                INSERT INTO items VALUES (1, 'a'), (101, 'b');
                TRUNCATE items_low""");
        assertThat(pipeline.assertMirrors("things")).hasSize(1);
        assertThat(pipeline.assertMirrors("items")).hasSize(1);
    }

    @Test
    void upsertsAndLockedRowsAreCaptured() throws Exception {
        shard.execute("INSERT INTO things VALUES (1, 'old'), (2, 'old'), (3, 'old')");
        try (Session referrer = Session.on(shard);
                Session writer = Session.on(shard)) {
            referrer.run("BEGIN", "SELECT FROM things WHERE id = 3 FOR KEY SHARE");
            writer.run(
                    "BEGIN",
                    "INSERT INTO things VALUES (1, 'upserted'), (4, 'new') ON CONFLICT (id) DO UPDATE SET tag = excluded.tag",
                    "SELECT FROM things WHERE id = 2 FOR UPDATE",
                    "UPDATE things SET tag = 'locked' WHERE id IN (2, 3)");
            assertThat(writer.outboxRows("id IS NOT NULL")).isEqualTo(4);
            writer.run("COMMIT");
        }
        assertThat(pipeline.assertMirrors("things")).hasSize(4);
    }

    @Test
    void concurrentSerializableTransactionsAreNotAborted() throws Exception {
        shard.execute("INSERT INTO things SELECT n, 'old' FROM generate_series(1, 4) n");
        String[] places = shard.column("SELECT ctid FROM things ORDER BY id").toArray(String[]::new);
        try (Session first = Session.on(shard);
                Session second = Session.on(shard)) {
            // Rows are found by their place, so that only a read by the trigger could make the two conflict.
            for (String sql : new String[] {
                "BEGIN ISOLATION LEVEL SERIALIZABLE",
                "INSERT INTO things VALUES (10 + %1$d, 'new')",
                "INSERT INTO things VALUES (10 + %1$d, 'upserted') ON CONFLICT (id) DO UPDATE SET tag = excluded.tag",
                "UPDATE things SET tag = 'updated' WHERE ctid = '%2$s'",
                "DELETE FROM things WHERE ctid = '%3$s'",
                "INSERT INTO things VALUES (20 + %1$d, 'new')",
                "SELECT sidekey.append('message', '%1$d', '{}')",
                "COMMIT"
            }) {
                first.run("SET enable_seqscan = off", sql.formatted(1, places[0], places[1]));
                second.run("SET enable_seqscan = off", sql.formatted(2, places[2], places[3]));
            }
        }
        assertThat(pipeline.assertMirrors("things")).hasSize(6);
    }

    @Test
    void truncateRemovesTheEntriesOfThatShardAlone() {
        pipeline.deployment.onEveryShard("INSERT INTO things VALUES (1, 'a'), (2, 'b')");
        shard.execute("INSERT INTO things VALUES (3, 'c'); TRUNCATE things; INSERT INTO things VALUES (2, 'after')");
        assertThat(pipeline.assertMirrors("things")).containsExactly("shard1/1=a", "shard0/2=after", "shard1/2=b");
    }
}
