package io.sidekey.topics;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;

/** The version of all that Sidekey keeps in Kafka and in a projector's data folder. */
public final class Formats {
    public static final int CURRENT = 1;

    /** A later Sidekey wrote the record. */
    static final class TooNew extends SidekeyException {
        private static final long serialVersionUID = 1;

        private TooNew(int format, String what) {
            super(
                    ErrorCode.INTERNAL,
                    "%s has format %d, but this Sidekey knows only format %d. Upgrade Sidekey."
                            .formatted(what, format, CURRENT));
        }
    }

    private Formats() {}

    public static void check(int format, String what) {
        if (format > CURRENT) {
            throw new TooNew(format, what);
        }
        if (format < 1) {
            throw new IllegalArgumentException(what + " has no format.");
        }
    }
}
