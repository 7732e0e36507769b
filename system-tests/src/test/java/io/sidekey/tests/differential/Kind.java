package io.sidekey.tests.differential;

/** A way to compare values, in PostgreSQL's terms. */
enum Kind {
    TEXT("text", "(%s) COLLATE \"C\""),
    /** Under "C", lower() knows only ASCII, so the other capitals that the rows hold are listed. */
    FOLDED("text", "lower(translate(normalize(%s), 'ÉΣς', 'éσσ') COLLATE \"C\")"),
    ENUM("text", "(%s)::grade"),
    NUMBER("number", "(%s)::numeric"),
    BOOLEAN("boolean", "(%s)::boolean"),
    TIMESTAMP("timestamp", "(%s)::timestamptz");

    final String typeName;
    private final String cast;

    Kind(String typeName, String cast) {
        this.typeName = typeName;
        this.cast = cast;
    }

    /** SQL that makes a text comparable. */
    String of(String textSql) {
        return cast.formatted(textSql);
    }

    boolean hasPrefixes() {
        return this == TEXT || this == FOLDED;
    }
}
