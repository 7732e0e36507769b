package io.sidekey.topics;

import java.util.Objects;

/** Says that a partition holds every change that the source committed before the ticket was taken. */
public record Mark(int format, String source, Ticket ticket) {
    public Mark {
        Formats.check(format, "A mark");
        Objects.requireNonNull(source, "source");
        Objects.requireNonNull(ticket, "ticket");
    }

    public static Mark of(String source, Ticket ticket) {
        return new Mark(Formats.CURRENT, source, ticket);
    }
}
