package io.sidekey.model.key;

/** A place in the ASCII spelling of a number or a timestamp. */
final class Spelling {
    private final byte[] bytes;
    private final int end;
    private int at;

    Spelling(byte[] bytes, int from, int to) {
        this.bytes = bytes;
        this.at = from;
        this.end = to;
    }

    int position() {
        return at;
    }

    boolean atEnd() {
        return at == end;
    }

    /** Moves past the character if it comes next. A lower-case letter also stands for its capital. */
    boolean take(char wanted) {
        if (at < end && matches(bytes[at], wanted)) {
            at++;
            return true;
        }
        return false;
    }

    boolean take(String word) {
        if (end - at < word.length()) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            if (!matches(bytes[at + i], word.charAt(i))) {
                return false;
            }
        }
        at += word.length();
        return true;
    }

    /** Moves past a sign: -1, 1, or 0 if there is none. */
    int takeSign() {
        if (take('-')) {
            return -1;
        }
        return take('+') ? 1 : 0;
    }

    int digitsAhead() {
        int past = at;
        while (past < end && bytes[past] >= '0' && bytes[past] <= '9') {
            past++;
        }
        return past - at;
    }

    /** Moves past all digits, and counts them. */
    int skipDigits() {
        int count = digitsAhead();
        at += count;
        return count;
    }

    /** Moves past all zeros, and counts them. */
    int skipZeros() {
        int start = at;
        while (at < end && bytes[at] == '0') {
            at++;
        }
        return at - start;
    }

    /** Reads at most 18 digits, which the caller has seen to be there. */
    long takeNumber(int digits) {
        long number = 0;
        for (int i = 0; i < digits; i++) {
            number = 10 * number + (bytes[at++] - '0');
        }
        return number;
    }

    private static boolean matches(byte found, char wanted) {
        return found == wanted || (found >= 'A' && found <= 'Z' && found + ('a' - 'A') == wanted);
    }
}
