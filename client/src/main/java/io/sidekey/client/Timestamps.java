package io.sidekey.client;

import static java.time.ZoneOffset.UTC;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads every spelling that a timestamp key takes. Unlike a key, a value keeps its offset and its nanoseconds. The
 * infinities are each type's {@code MIN} and {@code MAX}, as in PostgreSQL's JDBC driver.
 */
final class Timestamps {
    private static final int NANO_DIGITS = 9;
    private static final Pattern SPELLING = Pattern.compile("""
            (?<year>[+-]?\\d{4,9}) -? (?<month>\\d\\d) -? (?<day>\\d\\d)
            (?: [T\\x20] (?<hour>\\d\\d) (?: :? (?<minute>\\d\\d) (?: :? (?<second>\\d\\d) (?: [.,] (?<fraction>\\d+) )? )? )?
                (?: \\x20? (?: Z | UTC | GMT | (?<offset>[+-][\\d:]+) ) )? )?
            (?<bc>\\x20BC)?""", Pattern.COMMENTS | Pattern.CASE_INSENSITIVE);

    private final SimpleModule module = new SimpleModule(Timestamps.class.getName());

    private Timestamps() {}

    static SimpleModule module() {
        return new Timestamps()
                .add(Instant.class, Instant.MIN, Instant.MAX, OffsetDateTime::toInstant, DateTimeFormatter.ISO_INSTANT)
                .add(
                        OffsetDateTime.class,
                        OffsetDateTime.MIN,
                        OffsetDateTime.MAX,
                        time -> time,
                        DateTimeFormatter.ISO_OFFSET_DATE_TIME)
                .add(
                        ZonedDateTime.class,
                        OffsetDateTime.MIN.toZonedDateTime(),
                        OffsetDateTime.MAX.toZonedDateTime(),
                        OffsetDateTime::toZonedDateTime,
                        DateTimeFormatter.ISO_OFFSET_DATE_TIME)
                .add(
                        LocalDateTime.class,
                        LocalDateTime.MIN,
                        LocalDateTime.MAX,
                        time -> time.withOffsetSameInstant(UTC).toLocalDateTime(),
                        DateTimeFormatter.ISO_LOCAL_DATE_TIME)
                .add(
                        LocalDate.class,
                        LocalDate.MIN,
                        LocalDate.MAX,
                        time -> time.withOffsetSameInstant(UTC).toLocalDate(),
                        DateTimeFormatter.ISO_LOCAL_DATE)
                .module;
    }

    private <T extends Temporal> Timestamps add(
            Class<T> type, T least, T most, Function<OffsetDateTime, T> narrowing, DateTimeFormatter format) {
        module.addSerializer(type, new JsonSerializer<>() {
            @Override
            public void serialize(T time, JsonGenerator out, SerializerProvider provider) throws IOException {
                if (time.equals(least)) {
                    out.writeString("-infinity");
                } else {
                    out.writeString(time.equals(most) ? "infinity" : format.format(time));
                }
            }
        });
        module.addDeserializer(type, new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                String text = in.getText();
                if (text.equalsIgnoreCase("-infinity")) {
                    return least;
                }
                boolean infinite = text.equalsIgnoreCase("infinity") || text.equalsIgnoreCase("+infinity");
                return infinite ? most : narrowing.apply(parse(text));
            }
        });
        return this;
    }

    private static OffsetDateTime parse(String text) {
        Matcher parts = SPELLING.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException("It is not a timestamp such as 2027-01-04T12:00:00Z");
        }
        int year = number(parts, "year");
        String nanos = requireNonNullElse(parts.group("fraction"), "") + "0".repeat(NANO_DIGITS);
        // Added rather than set, since 24:00 and a leap second are valid.
        return LocalDate.of(parts.group("bc") == null ? year : 1 - year, number(parts, "month"), number(parts, "day"))
                .atStartOfDay()
                .plusHours(number(parts, "hour", 24))
                .plusMinutes(number(parts, "minute", 59))
                .plusSeconds(number(parts, "second", 60))
                .plusNanos(Long.parseLong(nanos.substring(0, NANO_DIGITS)))
                .atOffset(ZoneOffset.of(requireNonNullElse(parts.group("offset"), "Z")));
    }

    private static int number(Matcher parts, String name) {
        return Integer.parseInt(requireNonNullElse(parts.group(name), "0"));
    }

    private static int number(Matcher parts, String name, int most) {
        int number = number(parts, name);
        if (number > most) {
            throw new DateTimeException("There is no %s %d".formatted(name, number));
        }
        return number;
    }
}
