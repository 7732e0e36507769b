package io.sidekey.cli;

import io.sidekey.cli.config.Configuration;
import io.sidekey.http.HttpServer;
import io.sidekey.relay.Relay;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "relay", description = "Publish the sources' changes to Kafka, until stopped.")
final class RelayCommand implements Callable<Integer> {
    @Mixin
    final Context context = new Context();

    @Option(names = "--port", paramLabel = "PORT", description = "For /healthz and /readyz. Default: 7701.")
    int port = 7701;

    @Override
    public Integer call() throws InterruptedException {
        Configuration configuration = context.configuration();
        try (Relay relay = Services.startRelay(configuration);
                HttpServer health = HttpServer.healthOnly(configuration.http().bind(), port, relay::problems)) {
            context.out().printf("The relay is running. Health checks are on port %d.%n", health.port());
            Services.runUntilStopped(relay::close);
        }
        return 0;
    }
}
