package io.sidekey.tests.capture;

import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs each topic's tests on one pipeline, which takes longer to start than they take to run. */
class CaptureIT {
    private static Pipeline pipeline;

    @RegisterExtension
    final AfterEachCallback showLogsIfFailed = context ->
            context.getExecutionException().ifPresent(failure -> pipeline.logs().forEach(System.err::println));

    @BeforeAll
    static void start() throws Exception {
        pipeline = new Pipeline();
        pipeline.start();
    }

    @AfterAll
    static void stop() {
        pipeline.close();
    }

    static Pipeline pipeline() {
        return pipeline;
    }

    @Nested
    class Writes extends WriteCases {}

    @Nested
    class Values extends ValueCases {}

    @Nested
    class NestedWrites extends NestedWriteCases {}

    @Nested
    class Partitions extends PartitionCases {}

    @Nested
    class Migrations extends MigrationCases {}

    @Nested
    class Documents extends DocumentCases {}

    @Nested
    class Roles extends RoleCases {}
}
