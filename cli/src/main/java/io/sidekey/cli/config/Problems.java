package io.sidekey.cli.config;

import com.google.errorprone.annotations.FormatMethod;
import io.sidekey.model.ErrorCode;
import io.sidekey.model.Excerpts;
import io.sidekey.model.SidekeyException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;

/** Collects what is wrong with one file, so that all of it is reported at once. */
final class Problems {
    /** The line of a problem that lies outside the file's text, such as in the environment. */
    static final int NO_LINE = 0;

    private record Problem(int line, String text) {}

    private final String fileName;
    // A set, because a value that aliases share is read once for each of them.
    private final Set<Problem> found = new LinkedHashSet<>();

    Problems(String fileName) {
        this.fileName = fileName;
    }

    @FormatMethod
    void add(int line, String format, Object... arguments) {
        found.add(new Problem(line, format.formatted(arguments)));
    }

    int count() {
        return found.size();
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            throw failure();
        }
    }

    SidekeyException failure() {
        String message = found.stream()
                .sorted(Comparator.comparingInt(Problem::line))
                .map(this::describe)
                .collect(Collectors.joining("\n"));
        return new SidekeyException(ErrorCode.INVALID_CONFIGURATION, message);
    }

    private String describe(Problem problem) {
        String place = problem.line() == NO_LINE ? fileName : fileName + ":" + problem.line();
        return Excerpts.printable(place + ": " + problem.text(), Integer.MAX_VALUE);
    }
}
