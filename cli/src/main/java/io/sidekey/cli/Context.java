package io.sidekey.cli;

import io.sidekey.cli.config.Configuration;
import io.sidekey.cli.dev.DevServers;
import java.io.PrintWriter;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has: its configuration and its output. */
@Command
final class Context {
    @SuppressWarnings("NullAway.Init") // picocli sets it.
    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Nullable
    Path configOption() {
        return ((Main) command.root().userObject()).config;
    }

    Configuration configuration() {
        return DevServers.configuration(configOption(), System.getenv());
    }

    PrintWriter out() {
        return command.commandLine().getOut();
    }

    PrintWriter err() {
        return command.commandLine().getErr();
    }
}
