package io.sidekey.cli.config;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads numbers, durations and sizes. Each method gives nothing for text that is not one. */
final class Quantities {
    // Nine digits in the largest unit still fit a long.
    private static final Pattern AMOUNT = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) *([a-z]+)");
    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\+?\\d[\\d_]{0,17}");
    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    private static final Map<String, Long> BYTES = Map.of(
            "mib", 1L << 20, "mi", 1L << 20, "mb", 1_000_000L, "gib", 1L << 30, "gi", 1L << 30, "gb", 1_000_000_000L);

    private Quantities() {}

    static Optional<Long> wholeNumber(String text) {
        return Optional.of(text)
                .filter(WHOLE_NUMBER.asMatchPredicate())
                .map(digits -> Long.parseLong(digits.replace("_", "")));
    }

    static Optional<Duration> duration(String text) {
        return amount(text, MILLISECONDS).map(Duration::ofMillis);
    }

    static Optional<Long> bytes(String text) {
        return amount(text, BYTES);
    }

    private static Optional<Long> amount(String text, Map<String, Long> units) {
        Matcher amount = AMOUNT.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!amount.matches()) {
            return Optional.empty();
        }
        return Optional.ofNullable(units.get(amount.group(2)))
                .map(unit -> Math.round(Double.parseDouble(amount.group(1)) * unit));
    }
}
