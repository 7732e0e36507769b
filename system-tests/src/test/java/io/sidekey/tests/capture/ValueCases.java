package io.sidekey.tests.capture;

import static io.sidekey.tests.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What leaves the database, and values and names that are hard to carry. */
abstract class ValueCases extends Cases {
    @Test
    void onlyTheIdAndTheNeededColumnsLeaveTheTable() throws Exception {
        String payload = "{\"body\":\"text\",\"data\":null,\"tag\":\"a\"}";
        try (Session session = Session.on(shard)) {
            session.run("BEGIN", "INSERT INTO things VALUES (701, 'a', 'text', NULL, 'hidden')");
            assertThat(session.value("SELECT payload FROM sidekey.outbox WHERE id = '701'"))
                    .isEqualTo(payload);
            session.run("COMMIT");
        }
        pipeline.assertMirrors("things");
        assertThat(pipeline.published("thing", "shard0/701")).containsOnly(payload);
    }

    @Test
    void anUpdateOfAnotherColumnWritesNoOutboxRow() throws Exception {
        shard.execute("INSERT INTO things VALUES (1, 'a', 'text', '{}')");
        try (Session session = Session.on(shard)) {
            session.run("BEGIN", "UPDATE things SET secret = 'changed', tag = 'a'");
            assertThat(session.outboxRows("true")).isZero();
            session.run("UPDATE things SET tag = 'b'");
            assertThat(session.outboxRows("true")).isOne();
        }
    }

    @Test
    void aLargeStoredValueStaysWhenAnotherColumnIsUpdated() {
        shard.execute("INSERT INTO things SELECT 1, 'a', string_agg(md5(n::text), '') FROM generate_series(1, 5000) n");
        shard.execute("UPDATE things SET secret = 'changed'");
        shard.execute("UPDATE things SET tag = 'b'");
        assertThat(pipeline.assertMirrors("things")).containsExactly("shard0/1=b");
        assertThat(pipeline.entries("things").get(0).at("/fields/body").asText())
                .isEqualTo(shard.column("SELECT body FROM things").get(0));
    }

    @Test
    void jsonThatJsonbRefusesIsWrittenAndIndexed() throws Exception {
        writeWithNoReread("""
                INSERT INTO things (id, tag, data)
                VALUES (1, 'a', '{"x": "\\u0000"}'), (2, 'b', '{"x": 1e1000000}'), (3, 'c', '{"x": "\\ud800"}')""");
        writeWithNoReread("UPDATE things SET tag = tag || '!'");
        assertThat(pipeline.assertMirrors("things")).hasSize(3);
    }

    @Test
    void aRowOfFiveMebibytesIsASmallDeadLetterAndTheNextRowIsIndexed() {
        shard.execute("INSERT INTO things VALUES (702, 'large', repeat('x', 5 << 20)), (703, 'next', '')");
        assertThat(pipeline.tags("things")).containsExactly("shard0/703=next");
        eventually(() -> assertThat(pipeline.deadLetters("things"))
                .singleElement()
                .satisfies(letter -> {
                    assertThat(letter.get("id").asText()).isEqualTo("702");
                    assertThat(letter.get("cause").asText()).isEqualTo("row_too_large");
                    assertThat(letter.toString()).hasSizeLessThan(2_000);
                }));
        assertThat(pipeline.published("thing", "shard0/702"))
                .singleElement()
                .asString()
                .hasSizeLessThan(200);
    }

    @Test
    void oddNamesAndIdsWithSlashesWorkAsTyped() throws Exception {
        String insert = "INSERT INTO " + Pipeline.ODD_TABLE + " VALUES (?, 'g', 'value')";
        shard.column(insert, "lost/row");
        shard.execute("TRUNCATE " + Pipeline.ODD_TABLE);
        for (String id : new String[] {"/a/b/", "", "it's \"x\"\n", "moved"}) {
            shard.column(insert, id);
        }
        writeWithNoReread("UPDATE " + Pipeline.ODD_TABLE + " SET \"Select\" = 'deleted/' WHERE \"Select\" = 'moved'");
        writeWithNoReread("DELETE FROM " + Pipeline.ODD_TABLE + " WHERE \"Select\" = 'deleted/'");
        assertThat(pipeline.entries("odd"))
                .allMatch(entry ->
                        entry.get("fields").get("it's \"a\" \\ ?{b}").asText().equals("value"))
                .map(entry -> entry.get("id").asText())
                .containsExactly("", "/a/b/", "it's \"x\"\n");
    }
}
