package io.sidekey.model.entry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sidekey.model.Limits;
import io.sidekey.model.json.JsonValue;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "\"\\u0000\"",
                "1e1000000",
                "-0.0",
                "100.60",
                "1E+5",
                "\"\\ud800\"",
                "\"é\\\"\\\\\"",
                "\"\"",
                "true",
                "false",
                "null",
                "[ 1 ,\n [ ] , { } ]",
                "{ \"\\u0000\" : { \"\" : 1 } }",
                "{\"\\ud800\": 1, \"\\udc00x\": 2, \"\\ud83d\\ude00\": 3}"
            })
    void keepsTheSpellingOfAnythingThatAJsonColumnHolds(String value) throws RowFault {
        JsonValue row = parse(" {\"é\":%s,\"b\" :\t%s \r\n, \"c\":[%s,%s]}\n".formatted(value, value, value, value));

        assertThat(spelling(row.member("é"))).isEqualTo(value);
        assertThat(spelling(row.member("b"))).isEqualTo(value);
        assertThat(row.member("c").children()).map(RowTest::spelling).containsExactly(value, value);
    }

    @Test
    void longNumbersAndNamesAreNoFault() throws RowFault {
        String digits = "7".repeat(200_000);

        assertThat(spelling(parse("{\"%s\":%s}".formatted(digits, digits)).member(digits)))
                .isEqualTo(digits);
    }

    @Test
    void spellingsAreFoundWhereverTheParserRefillsItsBuffer() throws RowFault {
        List<String> members = IntStream.range(0, 40_000)
                .mapToObj(i -> "\"é%d\":%s"
                        .formatted(
                                i,
                                List.of(i, "\"ü" + i + "\"", "[" + i + "]", true, "{}")
                                        .get(i % 5)))
                .toList();

        assertThat(parse("{" + String.join(",", members) + "}").children())
                .map(member -> "\"" + member.name() + "\":" + spelling(member))
                .isEqualTo(members);
    }

    @Test
    void theLastOfTwoMembersCounts() throws RowFault {
        assertThat(spelling(parse("{\"a\":1,\"a\":2}").member("a"))).isEqualTo("2");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " ",
                "null",
                "[]",
                "7",
                "\"text\"",
                "\"open",
                "{",
                "{\"a\":",
                "{\"a\":\"x\\",
                "{\"a\":[1}",
                "{} x",
                "{}{}",
                "{\"a\":01}",
                "{\"a\":NaN}",
                "{\"a\":\"\\x\"}",
                "{\"a\":1,}"
            })
    void anythingButOneObjectIsMalformed(String json) {
        assertThat(fault(json.getBytes(UTF_8)).causeCode()).isEqualTo("malformed_record");
    }

    @Test
    void onlyUtf8IsRead() {
        assertThat(fault("{\"a\":1}".getBytes(UTF_16LE)).causeCode()).isEqualTo("malformed_record");
        assertThat(fault("{\"a\":\"\u00c0\u0080\"}".getBytes(ISO_8859_1))).hasMessageContaining("not UTF-8");
    }

    @Test
    void sizeAndDepthStopAtTheirLimits() throws RowFault {
        assertThat(parse(sized(Limits.ROW_BYTES)).end()).isEqualTo(Limits.ROW_BYTES);
        assertThat(fault(sized(Limits.ROW_BYTES + 1).getBytes(UTF_8)).causeCode())
                .isEqualTo("row_too_large");
        assertThat(parse(nested(Limits.ROW_DEPTH)).children()).hasSize(1);
        assertThat(fault(nested(Limits.ROW_DEPTH + 1).getBytes(UTF_8)).causeCode())
                .isEqualTo("row_too_deep");
    }

    @Test
    void damagedBytesGiveARowOrAShortFault() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            byte[] json = "{\"a\":[1.5e3,\"é\\u00e9\\n\",{\"b\":null}],\"c\\ud800\":true}".getBytes(UTF_8);
            json[random.nextInt(json.length)] = (byte) random.nextInt(256);
            try {
                assertThat(Row.parse(json).object().end()).isEqualTo(json.length);
            } catch (RowFault fault) {
                assertThat(fault.getMessage()).hasSizeLessThan(300).doesNotContainPattern("\\p{Cntrl}");
                assertThat(fault.getStackTrace()).isEmpty();
            }
        }
    }

    private static String sized(int bytes) {
        return "{\"a\":\"" + "x".repeat(bytes - 8) + "\"}";
    }

    private static String nested(int depth) {
        return "{\"a\":".repeat(depth) + "1" + "}".repeat(depth);
    }

    private static JsonValue parse(String json) throws RowFault {
        return Row.parse(json.getBytes(UTF_8)).object();
    }

    private static RowFault fault(byte[] json) {
        return catchThrowableOfType(RowFault.class, () -> Row.parse(json));
    }

    private static String spelling(JsonValue value) {
        return new String(value.bytes(), value.start(), value.end() - value.start(), UTF_8);
    }
}
