package io.sidekey.tests.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.tests.harness.Database;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;

/** Tests that share the pipeline of {@link CaptureIT}. Each starts with empty tables. */
abstract class Cases {
    final Pipeline pipeline = CaptureIT.pipeline();
    final Database shard = pipeline.followed;
    final Database otherShard = pipeline.polled;

    /** A trigger that is at a loss asks for a re-read, which would mend the index and so hide the fault. */
    void writeWithNoReread(String sql) throws SQLException {
        try (Session session = Session.on(shard)) {
            session.run("BEGIN", sql);
            assertThat(session.outboxRows("id IS NULL"))
                    .as("requests for a re-read")
                    .isZero();
            session.run("COMMIT");
        }
    }

    @AfterEach
    void emptyTheTables() {
        pipeline.deployment.onEveryShard("""
                DROP FUNCTION IF EXISTS meddle CASCADE;
                DELETE FROM things; DELETE FROM items; DELETE FROM migrants; DELETE FROM sidekey.documents""");
    }
}
