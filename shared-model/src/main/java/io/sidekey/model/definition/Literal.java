package io.sidekey.model.definition;

/** A value in a condition. It stays text, so that a number keeps every digit and an exponent is never expanded. */
public record Literal(Kind kind, String text) {
    public static final Literal NULL = new Literal(Kind.NULL, "null");
    public static final Literal TRUE = new Literal(Kind.BOOLEAN, "true");
    public static final Literal FALSE = new Literal(Kind.BOOLEAN, "false");

    public enum Kind {
        NULL,
        TEXT,
        NUMBER,
        BOOLEAN,
        /** From a URL or a command line: it takes the type of the field that it is compared with. */
        UNTYPED
    }
}
