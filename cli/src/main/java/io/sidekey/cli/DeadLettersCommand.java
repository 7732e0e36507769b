package io.sidekey.cli;

import io.sidekey.model.Documents;
import io.sidekey.topics.CatalogTopic;
import io.sidekey.topics.DeadLetter;
import io.sidekey.topics.DeadLetters;
import io.sidekey.topics.Kafka;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "dlq",
        description = "Inspect the rows that an index could not take.",
        subcommands = DeadLettersCommand.ListCommand.class)
final class DeadLettersCommand {
    /** The body of {@code /v1/dead-letters}. */
    record Listing(List<DeadLetter> deadLetters) {}

    @Command(name = "list", description = "List the open dead letters, by index and cause.")
    static final class ListCommand implements Runnable {
        @Mixin
        final Context context = new Context();

        @Mixin
        final ReportOptions report = new ReportOptions();

        @Override
        public void run() {
            List<DeadLetter> letters = read();
            if (report.json) {
                Terminal.json(context.out(), letters);
            } else if (letters.isEmpty()) {
                context.out().println("No dead letters are open.");
            } else {
                Terminal.table(
                        context.out(),
                        List.of("index", "cause", "source", "id", "message"),
                        letters.stream()
                                .map(letter -> List.of(
                                        letter.index(),
                                        letter.cause(),
                                        Objects.toString(letter.source(), "-"),
                                        Objects.toString(letter.id(), "-"),
                                        letter.message()))
                                .toList());
            }
        }

        private List<DeadLetter> read() {
            if (report.url != null) {
                return Documents.read(ProjectorClient.find(report.url, context).get("/v1/dead-letters"), Listing.class)
                        .deadLetters();
            }
            try (Kafka kafka = new Kafka(context.configuration().kafka())) {
                return DeadLetters.open(kafka, CatalogTopic.read(kafka));
            }
        }
    }
}
