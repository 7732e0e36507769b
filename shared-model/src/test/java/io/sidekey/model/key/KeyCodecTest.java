package io.sidekey.model.key;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sidekey.model.Indexes;
import io.sidekey.model.json.JsonFault;
import io.sidekey.model.json.JsonReader;
import io.sidekey.model.json.JsonValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyCodecTest {
    @Test
    void textSortsByItsUtf8Bytes() throws Exception {
        assertLadder("text", """
                [[""], ["\\u0000"], [1, "1"], [1.0], ["A", "\\u0041"], ["a"], ["ab"], ["ab\\u0000"], ["abc"], ["ÿ"],
                 ["＄"], ["😀", "\\ud83d\\ude00"], ["\\udbff\\udfff"]]""");
    }

    @Test
    void textCanIgnoreCase() throws Exception {
        assertLadder("text ignore_case", """
                [["@"], ["["], ["i", "I"], ["k", "K", "\\u212a"], ["ss", "SS"], ["ß", "ẞ"], ["é", "É", "E\\u0301"],
                 ["İ"], ["ı"], ["σ", "ς", "Σ"]]""");
    }

    @Test
    void anEnumSortsInItsDeclaredOrder() throws Exception {
        assertLadder("text enum", "[[\"low\"], [\"medium\"], [\"high\"], [\"extreme\"]]");
    }

    @Test
    void falseSortsBeforeTrue() throws Exception {
        assertLadder("boolean", "[[false], [true]]");
    }

    @Test
    void numbersAreExact() throws Exception {
        assertLadder("number", """
                [["-Infinity", "-inf"], [-1e999999999999999999], [-100.6], [-100], [-1e-1000000],
                 [0, -0.0, 0e99, "+.0"], [1e-999999999999999999], [0.05, 5E-2, ".050"], [2, "002", "2."],
                 [2.000000000000000000000000003], [100, 1e2, "100", 0.1E+0003], [100.6, 100.60],
                 [9007199254740992], [9007199254740993], [1234567890123456789012345678901234567890],
                 [1234567890123456789012345678901234567891], [1e1000000], ["Infinity"], ["NaN"]]""");
    }

    @Test
    void timestampsCoverPostgresqlsRangeAndSpellings() throws Exception {
        assertLadder("timestamp", """
                [["-infinity"], ["4713-01-01 BC", "4713-01-01T00:00:00 BC", "-4712-01-01"],
                 ["0001-02-29T00:00:00+00:00 BC", "0000-02-29"], ["0001-01-01"],
                 ["1883-01-01T00:00:00-04:56:02", "1883-01-01T04:56:02"], ["1969-12-31T23:59:59.999999Z"],
                 ["1970-01-01", "1969-12-31T24:00:00", "1969-12-31T23:59:60Z", "1969-12-31T23:59:59.9999999Z"],
                 ["2027-01-04T12:00:00Z", "2027-01-04 12:00", "2027-01-04 21:00:00+09", "2027-01-04t17:30:00+0530",
                  "20270104T120000Z", "2027-01-04 12:00:00 UTC", "2027-01-04 11:00:00 -01:00",
                  "2027-01-05T01:00:00+13:00", "2027-01-04T12:00:00.0000005Z"],
                 ["2027-01-04T12:00:00.000001Z", "2027-01-04T12:00:00.00000051Z"],
                 ["2027-01-04T12:00:00.000002Z", "2027-01-04T12:00:00.0000015Z"],
                 ["2027-01-04T12:00:00.25", "2027-01-04T12:00:00,250"], ["10000-01-01", "+10000-01-01T00:00Z"],
                 ["294276-12-31T23:59:59.999999+00:00"], ["5874897-12-31"], ["infinity", "Infinity"]]""");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text      | true                        | is not text
            text      | {}                          | is not text
            text      | "\\ud800"                   | surrogate
            text enum | "LOW"                       | is not a label
            number    | true                        | is not a number
            number    | ""                          | is not a number
            number    | "."                         | is not a number
            number    | "-"                         | is not a number
            number    | "1e"                        | is not a number
            number    | "1 "                        | is not a number
            number    | "1.2.3"                     | is not a number
            number    | "-NaN"                      | is not a number
            number    | "info"                      | is not a number
            number    | 1e1000000000000000000       | more than 18 digits
            boolean   | "true"                      | is not the boolean
            boolean   | 1                           | is not the boolean
            timestamp | 20270104                    | is not a timestamp
            timestamp | "yesterday"                 | is not a timestamp
            timestamp | "2027-01"                   | is not a timestamp
            timestamp | "2027-01-04T"               | is not a timestamp
            timestamp | "2027-01-04T24:00:01"       | is not a timestamp
            timestamp | "2027-01-04T12:60"          | is not a timestamp
            timestamp | "2027-01-04T12:00Z!"        | is not a timestamp
            timestamp | "0000-01-01 BC"             | is not a timestamp
            timestamp | "2027-02-29"                | does not exist
            timestamp | "2027-01-04T12:00:00 02:00" | + is %2B
            """)
    void aMismatchIsNamed(String type, String json, String problem) {
        assertThatThrownBy(() -> encode(type, json))
                .isInstanceOf(BadValue.class)
                .hasMessageContaining(problem);
    }

    /** Stored indexes and cursors hold these bytes. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            text        | "aé"                   | 64c6ac02
            text desc   | "a"                    | 9bfd
            text desc   | null                   | fe
            text enum   | "high"                 | 82
            boolean     | true                   | 81
            number      | 0                      | 04
            number      | 1994                   | 058427bc
            number      | -0.015                 | 0380e1
            number      | 1e300                  | 05c1012d14
            number      | "NaN"                  | 07
            timestamp   | "1970-03-07T00:00:01Z" | c04100000f4240
            timestamp   | "infinity"             | fd
            """)
    void theFormatStaysAsReleased(String type, String json, String hex) throws Exception {
        assertThat(HexFormat.of().formatHex(encode(type, json))).isEqualTo(hex);
    }

    /** Each rung of the ladder holds equal values, and is below the next. */
    private static void assertLadder(String type, String ladder) throws JsonFault, BadValue {
        for (String direction : List.of("", " desc")) {
            KeyCodec codec = codec(type + direction);
            List<byte[]> keys = new ArrayList<>();
            for (JsonValue rung : JsonReader.read(ladder.getBytes(UTF_8)).children()) {
                byte[] key = codec.encode(rung.children().get(0));
                for (JsonValue equal : rung.children()) {
                    assertThat(codec.encode(equal)).as(equal.excerpt()).isEqualTo(key);
                }
                assertThat(codec.end(key, 0)).as(rung.excerpt()).isEqualTo(key.length);
                keys.add(direction.isEmpty() ? keys.size() : 0, key);
            }
            keys.add(codec.encode(JsonValue.NULL));
            assertThat(keys).isSortedAccordingTo(Arrays::compareUnsigned);
            assertThat(keys).map(Arrays::toString).doesNotHaveDuplicates();
        }
    }

    private static byte[] encode(String type, String json) throws JsonFault, BadValue {
        return codec(type).encode(JsonReader.read(json.getBytes(UTF_8)));
    }

    private static KeyCodec codec(String type) {
        return KeyCodec.of(Indexes.part("field " + type));
    }
}
