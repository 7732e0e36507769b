package io.sidekey.model.key;

import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.model.Indexes;
import io.sidekey.model.definition.Literal;
import io.sidekey.model.json.ByteBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Compares the order of encodings with the order that the JDK gives the values. */
class KeyOrderTest {
    private static final int[] EDGE_CHARACTERS = {0, 1, 2, 'a', 'b', 0x7F, 0x80, 0xFF, 0x800, 0xFF04, 0x1F600, 0x10FFFF
    };

    @Property(seed = "1", tries = 300)
    void text(@ForAll Random random) throws BadValue {
        assertOrder(
                "text",
                () -> random.ints(random.nextInt(4), 0, EDGE_CHARACTERS.length)
                        .mapToObj(i -> Character.toString(EDGE_CHARACTERS[i]))
                        .collect(Collectors.joining()),
                Comparator.comparing(text -> text.codePoints().toArray(), Arrays::compare),
                text -> text);
    }

    @Property(seed = "2", tries = 300)
    void numbers(@ForAll Random random) throws BadValue {
        int scale = List.of(0, 62, -62, 255, -255, 65_535, -65_535).get(random.nextInt(7));
        BigDecimal base = new BigDecimal(new BigInteger(random.nextInt(140), random), scale);
        assertOrder(
                "number",
                () -> (random.nextBoolean() ? base : BigDecimal.valueOf(0, scale))
                        .add(BigDecimal.valueOf(random.nextInt(12), scale + random.nextInt(-3, 4)))
                        .multiply(BigDecimal.valueOf(random.nextBoolean() ? 1 : -1)),
                Comparator.naturalOrder(),
                number -> switch (random.nextInt(3)) {
                    case 0 -> number.unscaledValue() + "e" + -number.scale();
                    case 1 -> number.setScale(number.scale() + 3).toString();
                    default -> Math.abs(scale) < 300 ? number.toPlainString() : number.toString();
                });
    }

    @Property(seed = "3", tries = 300)
    void timestamps(@ForAll Random random) throws BadValue {
        long second = random.nextLong() >> random.nextInt(20, 64);
        assertOrder(
                "timestamp",
                () -> Instant.ofEpochSecond(
                        second + random.nextInt(3) * (1L << (8 * random.nextInt(4))), 499_999_000L * random.nextInt(3)),
                Comparator.naturalOrder(),
                instant -> instant.atOffset(ZoneOffset.ofTotalSeconds(random.nextInt(-64_800, 64_801)))
                        .toString());
    }

    @Property(seed = "4", tries = 3000)
    void longs(@ForAll long left, @ForAll long right) {
        byte[] key = OrderedLongs.write(left, new ByteBuilder(0)).build();
        byte[] other = OrderedLongs.write(right, new ByteBuilder(0)).build();

        assertThat(Integer.signum(Arrays.compareUnsigned(key, other))).isEqualTo(Long.compare(left, right));
        assertThat(OrderedLongs.length(key[0]))
                .isEqualTo(OrderedLongs.length((byte) ~key[0]))
                .isEqualTo(key.length);
    }

    /** Whatever follows a part, it must not change the order of unequal values, nor hide where the part ends. */
    private static <T> void assertOrder(
            String type, Supplier<T> draw, Comparator<T> order, Function<T, String> spelling) throws BadValue {
        List<T> values = Stream.generate(draw).limit(12).toList();
        List<String> spellings = values.stream().map(spelling).toList();
        for (boolean descending : List.of(false, true)) {
            KeyCodec codec = KeyCodec.of(Indexes.part("field " + type + (descending ? " desc" : "")));
            List<byte[]> keys = new ArrayList<>();
            for (String text : spellings) {
                keys.add(codec.encode(new Literal(Literal.Kind.TEXT, text)));
            }
            for (int i = 0; i < values.size(); i++) {
                byte[] followed = KeyRange.past(keys.get(i));
                assertThat(codec.end(followed, 0)).isEqualTo(keys.get(i).length);
                assertThat(keys.get(i)[0] & 0xFF).isBetween(0x02, 0xFD);
                for (int j = 0; j < values.size(); j++) {
                    int expected = Integer.signum(order.compare(values.get(i), values.get(j))) * (descending ? -1 : 1);
                    assertThat(Integer.signum(
                                    Arrays.compareUnsigned(expected == 0 ? keys.get(i) : followed, keys.get(j))))
                            .as("%s against %s", spellings.get(i), spellings.get(j))
                            .isEqualTo(expected);
                }
            }
        }
    }
}
