package io.sidekey.cli.dev;

import static io.sidekey.model.ErrorCode.INVALID_CONFIGURATION;
import static io.sidekey.model.ErrorCode.SERVER_UNAVAILABLE;

import io.sidekey.model.SidekeyException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code sidekey dev}. */
@Command(
        name = "dev",
        description = {
            "Run everything in one process, with an embedded Kafka and PostgreSQL.",
            "With no configuration, it runs a movie example.",
            "The servers stand in for a missing kafka, and for each source with no url. A .sql file with the"
                    + " configuration's name runs once on each new embedded source, and can read the settings"
                    + " sidekey.source, sidekey.shard and sidekey.shards. NAME.after-apply.sql does the same"
                    + " after apply, so it can append documents."
        })
public final class DevCommand implements Callable<Integer> {
    private static final int HIGHEST_PORT = 65_535;

    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Option(names = "--data", paramLabel = "DIR", description = "Where to keep all data. Default: ${DEFAULT-VALUE}.")
    private Path data = Path.of(DevServers.FOLDER);

    @Option(names = "--port", paramLabel = "PORT", description = "The HTTP port. Default: the last one, or 7700.")
    private @Nullable Integer port;

    @Option(
            names = "--kafka-port",
            paramLabel = "PORT",
            description = "The embedded Kafka's port. Default: the last one, or any free one.")
    private @Nullable Integer kafkaPort;

    @Option(names = "--servers-only", description = "Start only the embedded servers.")
    private boolean serversOnly;

    @Override
    public Integer call() throws Exception {
        checkPort("--port", port);
        checkPort("--kafka-port", kafkaPort);
        Path config = spec.findOption("--config").getValue();
        DevSession.Options options = new DevSession.Options(config, data, port, kafkaPort, serversOnly);
        try (StopSignal stop = new StopSignal()) {
            try (DevSession session = new DevSession(options, spec.commandLine().getOut())) {
                try {
                    session.start();
                    stop.await();
                } finally {
                    stop.stopInterrupting();
                }
            } catch (Exception e) {
                // The signal may have cut any step short, in that step's own way.
                if (!stop.wasReceived()) {
                    throw explained(e);
                }
            }
        }
        return 0;
    }

    private Exception explained(Exception failure) {
        return failure instanceof IOException
                ? new SidekeyException(
                        SERVER_UNAVAILABLE,
                        "Cannot use a file (%s). Check that the current folder and %s are folders that you may write."
                                .formatted(failure, data),
                        failure)
                : failure;
    }

    private static void checkPort(String option, @Nullable Integer port) {
        if (port != null && (port < 0 || port > HIGHEST_PORT)) {
            throw new SidekeyException(
                    INVALID_CONFIGURATION,
                    "%s is %d. Give a port up to %d, or 0 for any free one.".formatted(option, port, HIGHEST_PORT));
        }
    }
}
