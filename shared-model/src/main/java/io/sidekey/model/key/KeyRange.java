package io.sidekey.model.key;

import io.sidekey.model.json.ByteBuilder;
import java.util.Arrays;

/** The keys from one, inclusive, up to another, exclusive. */
public final class KeyRange {
    public static final KeyRange ALL = startingWith(new byte[0]);

    private final byte[] from;
    private final byte[] to;
    private final boolean oneValue;

    private KeyRange(byte[] from, byte[] to, boolean oneValue) {
        this.from = from;
        this.to = to;
        this.oneValue = oneValue;
    }

    static KeyRange between(byte[] from, byte[] to) {
        return new KeyRange(from, to, false);
    }

    static KeyRange startingWith(byte[] start) {
        return between(start, past(start));
    }

    static KeyRange ofValue(byte[] encoded) {
        return new KeyRange(encoded, past(encoded), true);
    }

    /** A bound above these parts and all that can follow them, and below any greater parts. */
    public static byte[] past(byte[] parts) {
        return ByteBuilder.concat(parts, new byte[] {(byte) 0xFF});
    }

    public byte[] from() {
        return from;
    }

    public byte[] to() {
        return to;
    }

    /** Whether {@link #from} is a whole value, and the only one in the range. The next part can then narrow it. */
    public boolean isOneValue() {
        return oneValue;
    }

    public boolean isEmpty() {
        return Arrays.compareUnsigned(from, to) >= 0;
    }

    /** The same range among the keys that start with these parts. */
    public KeyRange under(byte[] parts) {
        return new KeyRange(ByteBuilder.concat(parts, from), ByteBuilder.concat(parts, to), oneValue);
    }

    public KeyRange notBelow(byte[] bound) {
        return Arrays.compareUnsigned(bound, from) > 0 ? between(bound, to) : this;
    }

    public KeyRange below(byte[] bound) {
        return Arrays.compareUnsigned(bound, to) < 0 ? between(from, bound) : this;
    }

    /** From its start to the end of a later range. */
    public KeyRange through(KeyRange last) {
        return between(from, last.to);
    }

    public KeyRange intersect(KeyRange other) {
        return other.oneValue
                ? other.notBelow(from).below(to)
                : notBelow(other.from).below(other.to);
    }
}
