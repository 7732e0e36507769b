package io.sidekey.cli;

import io.sidekey.cli.config.Configuration;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "projector", description = "Keep the indexes current and answer queries, until stopped.")
final class ProjectorCommand implements Callable<Integer> {
    @Mixin
    final Context context = new Context();

    @Option(names = "--port", paramLabel = "PORT", description = "Default: http.port, or 7700.")
    @Nullable
    Integer port;

    @Option(names = "--data", paramLabel = "DIR", description = "Where the stores are kept. Default: ${DEFAULT-VALUE}.")
    Path data = Path.of(".sidekey", "projector");

    @Override
    public Integer call() throws InterruptedException {
        Configuration configuration = context.configuration();
        try (RunningProjector projector = Services.startProjector(
                configuration,
                data,
                Objects.requireNonNullElse(port, configuration.http().port()))) {
            context.out()
                    .printf(
                            "The projector is listening on %s, port %d.%n",
                            configuration.http().bind(), projector.port());
            Services.runUntilStopped(projector::close);
        }
        return 0;
    }
}
