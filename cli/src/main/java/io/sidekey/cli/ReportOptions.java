package io.sidekey.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of the commands that ask a projector. */
final class ReportOptions {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "A running projector. Its token is read from SIDEKEY_TOKEN.")
    @Nullable
    String url;

    @Option(names = "--json", description = "Print JSON.")
    boolean json;
}
