package io.sidekey.tests.capture;

import io.sidekey.tests.harness.Database;
import org.junit.jupiter.api.AfterEach;

/** Tests that share the pipeline of {@link CaptureIT}. Each starts with empty tables. */
abstract class Cases {
    final Pipeline pipeline = CaptureIT.pipeline();
    final Database shard = pipeline.followed;
    final Database otherShard = pipeline.polled;

    @AfterEach
    void emptyTheTables() {
        pipeline.deployment.onEveryShard("""
                DROP FUNCTION IF EXISTS meddle CASCADE;
                DELETE FROM things; DELETE FROM items; DELETE FROM migrants; DELETE FROM sidekey.documents""");
    }
}
