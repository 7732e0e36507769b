package io.sidekey.model.key;

import io.sidekey.model.json.ByteBuilder;
import java.time.DateTimeException;
import java.time.LocalDate;

/**
 * An instant as its day since 1970 in UTC, then five bytes for the microsecond of that day. One long of microseconds
 * would not hold PostgreSQL's latest dates. The infinities are one byte each.
 */
final class TimestampKeys {
    private static final byte NEGATIVE_INFINITY = 2;
    private static final byte INFINITY = ~NEGATIVE_INFINITY;
    private static final int TIME_BYTES = 5;
    private static final int USUAL_BYTES = 8;
    private static final int FRACTION_DIGITS = 6;
    private static final int YEAR_DIGITS = 9;
    private static final int COMPACT_DATE_DIGITS = 8;
    private static final int OFFSET_HOURS = 18;
    private static final long SECOND = 1_000_000;
    private static final long MINUTE = 60 * SECOND;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    private TimestampKeys() {}

    static byte[] encode(byte[] text, int from, int to) throws BadValue {
        Spelling spelling = new Spelling(text, from, to);
        int sign = spelling.takeSign();
        if (spelling.take("infinity")) {
            require(spelling.atEnd());
            return new byte[] {sign < 0 ? NEGATIVE_INFINITY : INFINITY};
        }
        int digits = spelling.digitsAhead();
        boolean compact = digits == COMPACT_DATE_DIGITS && sign == 0;
        require(digits >= 4 && digits <= YEAR_DIGITS);
        int year = (int) spelling.takeNumber(compact ? 4 : digits);
        require(compact || spelling.take('-'));
        int month = twoDigits(spelling, 12);
        require(compact || spelling.take('-'));
        int dayOfMonth = twoDigits(spelling, 31);

        long micros = 0;
        boolean beforeChrist = spelling.take(" bc");
        if (!beforeChrist && (spelling.take('t') || spelling.take(' '))) {
            micros = clock(spelling, 24);
            require(micros <= DAY);
            beforeChrist = spelling.take(" bc");
            if (!beforeChrist) {
                micros -= offset(spelling);
                beforeChrist = spelling.take(" bc");
            }
        }
        require(spelling.atEnd() && (!beforeChrist || (sign == 0 && year > 0)));
        int signedYear = sign < 0 ? -year : year;
        long day = epochDay(beforeChrist ? 1 - year : signedYear, month, dayOfMonth);

        ByteBuilder out = OrderedLongs.write(day + Math.floorDiv(micros, DAY), new ByteBuilder(USUAL_BYTES));
        return OrderedLongs.writeFixed(Math.floorMod(micros, DAY), TIME_BYTES, out)
                .build();
    }

    static int end(byte[] key, int start) {
        boolean infinite = key[start] == NEGATIVE_INFINITY || key[start] == INFINITY;
        return start + (infinite ? 1 : OrderedLongs.length(key[start]) + TIME_BYTES);
    }

    private static long epochDay(int year, int month, int dayOfMonth) throws BadValue {
        try {
            return LocalDate.of(year, month, dayOfMonth).toEpochDay();
        } catch (DateTimeException e) {
            throw new BadValue("is a date that does not exist");
        }
    }

    /** Hours, then perhaps minutes, seconds and a fraction, with or without colons. */
    private static long clock(Spelling spelling, int mostHours) throws BadValue {
        long micros = twoDigits(spelling, mostHours) * HOUR;
        if (spelling.take(':') || spelling.digitsAhead() > 0) {
            micros += twoDigits(spelling, 59) * MINUTE;
            if (spelling.take(':') || spelling.digitsAhead() > 0) {
                // A leap second counts as the next minute's first, as in PostgreSQL.
                micros += twoDigits(spelling, 60) * SECOND;
                if (spelling.take('.') || spelling.take(',')) {
                    micros += fraction(spelling);
                }
            }
        }
        return micros;
    }

    /** Rounds to the microsecond, a half to the even one. */
    private static long fraction(Spelling spelling) throws BadValue {
        int digits = spelling.digitsAhead();
        require(digits > 0);
        long micros = spelling.takeNumber(Math.min(digits, FRACTION_DIGITS));
        for (int i = digits; i < FRACTION_DIGITS; i++) {
            micros *= 10;
        }
        if (digits <= FRACTION_DIGITS) {
            return micros;
        }
        long next = spelling.takeNumber(1);
        spelling.skipZeros();
        boolean more = spelling.skipDigits() > 0;
        return next > 5 || (next == 5 && (more || micros % 2 == 1)) ? micros + 1 : micros;
    }

    @SuppressWarnings("OrphanedFormatString") // %2B is meant as written.
    private static long offset(Spelling spelling) throws BadValue {
        if (spelling.atEnd()) {
            return 0;
        }
        spelling.take(' ');
        if (spelling.take('z') || spelling.take("utc") || spelling.take("gmt")) {
            return 0;
        }
        int sign = spelling.takeSign();
        if (sign == 0) {
            throw new BadValue("has a zone that is neither Z nor an offset such as +02:00 (in a URL, + is %2B)");
        }
        return sign * clock(spelling, OFFSET_HOURS);
    }

    private static int twoDigits(Spelling spelling, int most) throws BadValue {
        require(spelling.digitsAhead() >= 2);
        int number = (int) spelling.takeNumber(2);
        require(number <= most);
        return number;
    }

    private static void require(boolean wellFormed) throws BadValue {
        if (!wellFormed) {
            throw new BadValue("is not a timestamp such as 2027-01-04 or 2027-01-04T12:00:00Z");
        }
    }
}
