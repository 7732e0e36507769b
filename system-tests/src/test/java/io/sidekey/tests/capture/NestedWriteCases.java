package io.sidekey.tests.capture;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that change again before Sidekey's trigger has seen their first change. Triggers fire in order of name. */
abstract class NestedWriteCases extends Cases {
    @ParameterizedTest
    @ValueSource(strings = {"a_first", "z_last"})
    void theFinalStateWinsWhenAnotherTriggerUpdatesTheInsertedRow(String trigger) throws Exception {
        meddle(trigger, "INSERT", """
                UPDATE things SET tag = 'final' WHERE id = NEW.id AND id = 1;
                UPDATE things SET secret = 'not indexed' WHERE id = NEW.id AND id = 2""");
        writeWithNoReread("INSERT INTO things VALUES (1, 'first'), (2, 'first')");
        assertThat(pipeline.assertMirrors("things")).containsExactly("shard0/1=final", "shard0/2=first");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tag = 'final'", "secret = 'not indexed'", "id = 3"})
    void theFinalStateWinsWhenAnotherTriggerUpdatesALaterRowOfTheStatement(String assignment) throws Exception {
        shard.execute("INSERT INTO things VALUES (1, 'old'), (2, 'old')");
        meddle("z_last", "UPDATE", "UPDATE things SET " + assignment + " WHERE id = 2 AND NEW.id = 1");
        writeWithNoReread("UPDATE things SET tag = 'new'");
        assertThat(pipeline.assertMirrors("things")).hasSize(2);
    }

    @Test
    void aRowThatAnotherTriggerDeletesIsNotIndexed() throws Exception {
        meddle("a_first", "INSERT", "DELETE FROM things WHERE id = NEW.id AND tag = 'doomed'");
        writeWithNoReread("INSERT INTO things VALUES (1, 'doomed'), (2, 'kept')");
        assertThat(pipeline.assertMirrors("things")).containsExactly("shard0/2=kept");
    }

    @ParameterizedTest
    @ValueSource(strings = {"DELETE FROM things", "UPDATE things SET id = id + 10"})
    void aKeyThatAnotherTriggerInsertsAgainStaysIndexed(String removal) throws Exception {
        shard.execute("INSERT INTO things VALUES (1, 'old'), (2, 'old')");
        meddle("a_first", "DELETE OR UPDATE", "INSERT INTO things SELECT 1, 'again' WHERE OLD.id = 1");
        writeWithNoReread(removal);
        assertThat(pipeline.assertMirrors("things")).contains("shard0/1=again");
    }

    @Test
    void aNestedUpdateThatRollsBackLeavesTheFirstState() throws Exception {
        meddle("a_first", "INSERT", """
                BEGIN UPDATE things SET tag = 'undone'; RAISE 'undo'; EXCEPTION WHEN raise_exception THEN NULL; END""");
        writeWithNoReread("INSERT INTO things VALUES (1, 'first')");
        assertThat(pipeline.assertMirrors("things")).containsExactly("shard0/1=first");
    }

    @Test
    void theFinalStateWinsOverAVolatileFunctionInReturning() throws Exception {
        shard.execute("""
                INSERT INTO things VALUES (4, 'old');
                CREATE FUNCTION meddle(int) RETURNS void LANGUAGE sql VOLATILE AS $$
                  UPDATE things SET tag = 'final' WHERE id = $1 AND id = 1;
                  UPDATE things SET secret = 'not indexed' WHERE id = $1 AND id = 2;
                  DELETE FROM things WHERE id = $1 AND id = 3;
                  INSERT INTO things SELECT 4, 'again' WHERE $1 = 4
                $$""");
        writeWithNoReread("INSERT INTO things SELECT n, 'first' FROM generate_series(1, 3) n RETURNING meddle(id)");
        writeWithNoReread("DELETE FROM things WHERE id = 4 RETURNING meddle(id)");
        assertThat(pipeline.assertMirrors("things"))
                .containsExactly("shard0/4=again", "shard0/1=final", "shard0/2=first");
    }

    private void meddle(String trigger, String events, String body) {
        shard.execute("""
                CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN %s; RETURN NULL; END $$;
                CREATE TRIGGER %s AFTER %s ON things FOR EACH ROW EXECUTE FUNCTION meddle()
                """.formatted(body, trigger, events));
    }
}
