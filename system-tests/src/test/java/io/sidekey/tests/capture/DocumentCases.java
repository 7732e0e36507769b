package io.sidekey.tests.capture;

import static io.sidekey.tests.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

/** {@code sidekey.append} and {@code sidekey.remove}. */
abstract class DocumentCases extends Cases {
    @Test
    void appendTakesTextJsonAndJsonb() {
        shard.execute("""
                SELECT sidekey.append('message', '1', '{"tag": "literal"}');
                SELECT sidekey.append('message', '2', ' {"tag": "text"}'::text);
                SELECT sidekey.append('message', '3', json_build_object('tag', 'json'));
                SELECT sidekey.append('message', '4', jsonb_build_object('tag', 'jsonb'))""");
        shard.column("SELECT sidekey.append(?, ?, ?)", "message", "5", "{\"tag\": \"parameter\"}");
        assertThat(pipeline.tags("messages"))
                .containsExactlyInAnyOrder(
                        "shard0/1=literal", "shard0/2=text", "shard0/3=json", "shard0/4=jsonb", "shard0/5=parameter");
    }

    @Test
    void appendReplacesRemoveDeletesAndARollbackUndoesBoth() throws Exception {
        try (Session session = Session.on(shard)) {
            session.run(append("1", "old"), append("1", "new"), append("2", "removed"), append("3", "kept"));
            session.run("SELECT sidekey.remove('message', '2')", "SELECT sidekey.remove('message', 'never')");
            session.run("BEGIN", append("1", "undone"), "SELECT sidekey.remove('message', '3')", "ROLLBACK");
        }
        assertThat(pipeline.tags("messages")).containsExactly("shard0/3=kept", "shard0/1=new");
    }

    @Test
    void anUnknownEntityOrOneWithATableRaises() {
        assertThatThrownBy(() -> shard.execute("SELECT sidekey.append('mesage', '1', '{}')"))
                .hasMessageContainingAll("no document entity 'mesage'", "sidekey apply");
        assertThatThrownBy(() -> shard.execute("SELECT sidekey.remove('thing', '1')"))
                .hasMessageContaining("no document entity 'thing'");
    }

    @Test
    void aMalformedDocumentIsADeadLetterAndNoError() {
        String[] documents = {"{\"tag\": ", "", "[1]", "null", "\"text\"", null};
        for (int id = 0; id < documents.length; id++) {
            shard.column("SELECT sidekey.append('message', ?, ?::text)", "bad" + id, documents[id]);
        }
        shard.execute(append("good", "next"));
        assertThat(pipeline.tags("messages")).containsExactly("shard0/good=next");
        eventually(() -> assertThat(pipeline.deadLetters("messages"))
                .map(letter -> letter.get("cause").asText())
                .hasSize(documents.length)
                .containsOnly("malformed_record"));
    }

    @Test
    void anOrdinaryRoleNeedsAGrant() {
        String role = shard.name() + "_author";
        String asRole = "SET ROLE " + role + ";";
        shard.execute("CREATE ROLE %1$s; GRANT USAGE ON SCHEMA sidekey TO %1$s".formatted(role));
        assertThatThrownBy(() -> shard.execute(asRole + append("1", "a"))).hasMessageContaining("permission denied");

        shard.execute("""
                GRANT EXECUTE ON FUNCTION sidekey.append(text, text, text), sidekey.append(text, text, json),
                  sidekey.append(text, text, jsonb), sidekey.remove(text, text) TO\s""" + role);
        shard.execute(asRole + append("1", "a") + ";" + append("2", "b") + "; SELECT sidekey.remove('message', '2')");
        assertThat(pipeline.tags("messages")).containsExactly("shard0/1=a");
        assertThatThrownBy(() -> shard.execute(asRole + "TABLE sidekey.outbox"))
                .hasMessageContaining("permission denied");
    }

    @Test
    void storedDocumentsSurviveAReread() {
        shard.execute(append("stored", "a") + ";" + append("lost", "b"));
        pipeline.entries("messages");
        shard.execute("""
                ALTER TABLE sidekey.documents DISABLE TRIGGER "sidekey.rows";
                DELETE FROM sidekey.documents WHERE id = 'lost';
                ALTER TABLE sidekey.documents ENABLE ALWAYS TRIGGER "sidekey.rows"
                """);
        assertThat(pipeline.tags("messages")).containsExactly("shard0/stored=a");
    }

    private static String append(String id, String tag) {
        return "SELECT sidekey.append('message', '%s', '{\"tag\": \"%s\"}')".formatted(id, tag);
    }
}
