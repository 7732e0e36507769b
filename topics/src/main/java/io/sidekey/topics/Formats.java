package io.sidekey.topics;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;

/** The version of all that Sidekey keeps in Kafka and in a projector's data folder. */
public final class Formats {
    public static final int CURRENT = 1;

    private Formats() {}

    public static void check(int format, String what) {
        if (format != CURRENT) {
            throw new SidekeyException(
                    ErrorCode.INTERNAL,
                    "%s has format %d, but this Sidekey knows only format %d. Upgrade Sidekey."
                            .formatted(what, format, CURRENT));
        }
    }
}
