package io.sidekey.tests.differential;

import java.util.List;
import java.util.stream.Stream;

/**
 * A field that definitions can use.
 *
 * @param sqlType null inside JSON
 * @param array the path of the array that the field is or lies in; null if there is none
 * @param values what rows hold there, as JSON
 */
record Field(String path, Kind kind, String sqlType, String array, List<String> values) {
    private static final List<String> TEXTS = Stream.of(
                    "",
                    " ",
                    "a",
                    "A",
                    "ab",
                    "aB",
                    "abc",
                    "aÿ",
                    "aÿb",
                    "aĀ",
                    "a\\u0001",
                    "b",
                    "é",
                    "É",
                    "E\\u0301",
                    "ß",
                    "ss",
                    "σ",
                    "Σ",
                    "ς",
                    "＄",
                    "😀",
                    "a,b",
                    "o'c \\\"d\\\" \\\\",
                    "a+b&c=%20;",
                    "x\\ny",
                    "null")
            .map("\"%s\""::formatted)
            .toList();
    private static final List<String> NUMBERS = words("""
            0 -0.0 1 -1 2 2.000000000000000000000000003 10 9 100 1e2 100.6 100.60 -100.6 0.001 -1E-30 9007199254740992
            9007199254740993 1234567890123456789012345678901234567890 -1234567890123456789012345678901234567890""");
    private static final List<String> INTEGERS =
            words("0 1 -1 9 10 255 256 9007199254740992 9007199254740993 -9223372036854775808");
    private static final List<String> FLOATS =
            words("0 \"-0\" 0.1 1.5 1e300 -1e-300 \"NaN\" \"Infinity\" \"-Infinity\"");
    private static final List<String> FLAGS = words("true false");
    private static final List<String> GRADES = words("\"low\" \"medium\" \"high\" \"Extreme\"");
    private static final List<String> DAYS = List.of(
            "\"-infinity\"",
            "\"0044-03-15 BC\"",
            "\"1969-12-31\"",
            "\"2027-01-04\"",
            "\"12027-01-04\"",
            "\"infinity\"");
    private static final List<String> INSTANTS = List.of(
            "\"-infinity\"",
            "\"0044-03-15 12:00:00+00 BC\"",
            "\"1969-12-31T23:59:59.999999Z\"",
            "\"1970-01-01T00:00:00Z\"",
            "\"2027-01-04T12:00:00Z\"",
            "\"2027-01-04 17:30:00+05:30\"",
            "\"2027-01-04T12:00:00.000001Z\"",
            "\"2027-01-04T04:00:00.25-09:00\"",
            "\"2027-01-04 12:30\"",
            "\"2027-01-04\"",
            "\"infinity\"");

    static final List<Field> COLUMNS = List.of(
            column("title", Kind.TEXT, "text", TEXTS),
            column("code", Kind.TEXT, "char(4)", List.of("\"\"", "\"a\"", "\"a \"", "\" a\"", "\"abcd\"", "\"é\"")),
            column("email", Kind.FOLDED, "citext", TEXTS),
            column("token", Kind.FOLDED, "uuid", words("""
                    "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11" "A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11"
                    "00000000-0000-0000-0000-000000000000" "FFFFFFFF-0000-0000-0000-00000000000a\"""")),
            column("grade", Kind.ENUM, "grade", GRADES),
            column("rating", Kind.ENUM, "grade", GRADES),
            column(
                    "price",
                    Kind.NUMBER,
                    "numeric",
                    Stream.concat(NUMBERS.stream(), Stream.of("\"NaN\"", "\"-Infinity\""))
                            .toList()),
            column("views", Kind.NUMBER, "bigint", INTEGERS),
            column("weight", Kind.NUMBER, "float8", FLOATS),
            column("active", Kind.BOOLEAN, "boolean", FLAGS),
            column("seen", Kind.TIMESTAMP, "timestamptz", INSTANTS),
            column("born", Kind.TIMESTAMP, "date", DAYS),
            column("tags", Kind.TEXT, "text[]", TEXTS),
            column("sizes", Kind.NUMBER, "numeric[]", NUMBERS),
            column("marks", Kind.ENUM, "grade[]", GRADES));

    /** The fields of a document, or with a prefix those of a jsonb column. */
    static List<Field> inJson(String prefix) {
        return List.of(
                new Field(prefix + "name", Kind.TEXT, null, null, TEXTS),
                new Field(prefix + "score", Kind.NUMBER, null, null, NUMBERS),
                new Field(prefix + "ok", Kind.BOOLEAN, null, null, FLAGS),
                new Field(prefix + "at", Kind.TIMESTAMP, null, null, INSTANTS),
                new Field(prefix + "zip", Kind.TEXT, null, null, words("7 \"7\" \"07\" 10 \"x\"")),
                new Field(prefix + "amount", Kind.NUMBER, null, null, words("7 \"7.0\" \"1e1\" 10 \"-3\" \"NaN\"")),
                new Field(prefix + "owner.town", Kind.TEXT, null, null, TEXTS),
                new Field(prefix + "labels", Kind.TEXT, null, prefix + "labels", TEXTS),
                new Field(prefix + "cast.name", Kind.TEXT, null, prefix + "cast", TEXTS),
                new Field(prefix + "cast.rank", Kind.NUMBER, null, prefix + "cast", INTEGERS));
    }

    private static Field column(String name, Kind kind, String sqlType, List<String> values) {
        return new Field(name, kind, sqlType, sqlType.endsWith("[]") ? name : null, values);
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+"));
    }

    /** Outside a key nothing declares a JSON field's type, so a timestamp there is text. */
    Kind kindOutsideKeys() {
        return sqlType == null && kind == Kind.TIMESTAMP ? Kind.TEXT : kind;
    }

    /** Whether it mixes numbers and text, which compare as one type only in a key. */
    boolean needsDeclaredType() {
        return sqlType == null
                && values.stream()
                                .map(value -> value.startsWith("\""))
                                .distinct()
                                .count()
                        > 1;
    }

    /** For a field in an array, the rest of its path after the array's. */
    String pathInElement() {
        return path.equals(array) ? "" : path.substring(array.length() + 1);
    }

    /** SQL for the field's JSON in {@code doc}. A path through an array gathers the values that it reaches. */
    String sql() {
        if (array == null || pathInElement().isEmpty()) {
            return at("doc", path);
        }
        return "(SELECT json_agg(%1$s ORDER BY place) FROM elements(%2$s) WHERE present(%1$s))"
                .formatted(at("element", pathInElement()), at("doc", array));
    }

    static String at(String json, String path) {
        return "(%s #> '{%s}')".formatted(json, path.replace('.', ','));
    }
}
