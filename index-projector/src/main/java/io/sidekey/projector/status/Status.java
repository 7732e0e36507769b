package io.sidekey.projector.status;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The state of a namespace, as {@code sidekey status} and {@code /v1/status} give it. */
public record Status(String namespace, List<OfSource> sources, List<OfIndex> indexes) {
    /**
     * One source. Its numbers are null if it cannot be asked.
     *
     * @param relay {@code following} the log, {@code polling} the outbox table, {@code absent} or {@code unknown}
     * @param backlog changes that wait in the outbox
     * @param notes what an operator may want to know
     * @param problems what keeps indexes from being current
     */
    public record OfSource(
            String name,
            String relay,
            @Nullable Long backlog,
            @Nullable Long retainedLogBytes,
            List<String> notes,
            List<String> problems) {}

    /**
     * One index.
     *
     * @param state {@code ready}, {@code building} or {@code unavailable}
     * @param build the progress of a build that is to serve the index; null if there is none
     */
    public record OfIndex(
            String name,
            String entity,
            String state,
            @Nullable String asOf,
            @Nullable Double lagSeconds,
            @Nullable Progress build,
            long deadLetters,
            @Nullable String problem) {}

    /**
     * How far a build has come.
     *
     * @param rowsRead by the re-reads that are under way
     * @param waitingFor the sources whose rows are not all in Kafka yet
     * @param percentReplayed of what the changes topic holds now
     */
    public record Progress(long rowsRead, List<String> waitingFor, int percentReplayed) {}

    public boolean hasProblems() {
        return sources.stream().anyMatch(source -> !source.problems().isEmpty())
                || indexes.stream().anyMatch(index -> index.problem() != null);
    }
}
