package io.sidekey.client;

import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One answer. It can be short, or empty, before the end.
 *
 * @param cursor for {@link Query#after}; null on the last page
 * @param asOf the page reflects everything committed before this
 */
public record Page<T>(List<T> entries, @Nullable String cursor, Instant asOf) {
    public Page {
        entries = List.copyOf(entries);
    }

    <R> Page<R> map(Function<T, R> mapping) {
        return new Page<>(entries.stream().map(mapping).toList(), cursor, asOf);
    }
}
