package io.sidekey.model;

/** Puts a user's text into a message: short, and with nothing that a terminal or a log would act on. */
public final class Excerpts {
    private static final int SHOWN_CHARACTERS = 80;

    private Excerpts() {}

    public static String quote(String text) {
        return "'" + printable(text, SHOWN_CHARACTERS) + "'";
    }

    /** At most so many characters, with control characters and lone surrogates escaped. */
    public static String printable(String text, int characters) {
        StringBuilder shown = new StringBuilder();
        int at = 0;
        while (at < text.length() && shown.length() < characters) {
            int character = text.codePointAt(at);
            if (Character.isISOControl(character) || Character.getType(character) == Character.SURROGATE) {
                shown.append("\\u%04x".formatted(character));
            } else {
                shown.appendCodePoint(character);
            }
            at += Character.charCount(character);
        }
        return at < text.length() ? shown + "..." : shown.toString();
    }
}
