package io.sidekey.model.key;

import io.sidekey.model.json.ByteBuilder;

/**
 * Signed integers in 1 to 9 bytes that sort as they do. From -64 to 63 the first byte is the whole number. Beyond, it
 * lies as far outside that span as there are bytes to follow, so it is always from 0x38 to 0xC7.
 */
final class OrderedLongs {
    private static final int ZERO = 0x80;
    private static final int LOWEST_SMALL = 0x40;
    private static final int HIGHEST_SMALL = 0xBF;

    private OrderedLongs() {}

    static ByteBuilder write(long value, ByteBuilder out) {
        if (value >= LOWEST_SMALL - ZERO && value <= HIGHEST_SMALL - ZERO) {
            return out.add(ZERO + (int) value);
        }
        int length = (Long.SIZE + 7 - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 8;
        return writeFixed(value, length, out.add(value < 0 ? LOWEST_SMALL - length : HIGHEST_SMALL + length));
    }

    static ByteBuilder writeFixed(long value, int length, ByteBuilder out) {
        for (int shift = 8 * (length - 1); shift >= 0; shift -= 8) {
            out.add((int) (value >> shift));
        }
        return out;
    }

    /** The whole length, which is the same whether or not the bytes were inverted. */
    static int length(byte firstByte) {
        int first = firstByte & 0xFF;
        return 1 + Math.max(0, Math.max(LOWEST_SMALL - first, first - HIGHEST_SMALL));
    }
}
