package io.sidekey.model.json;

import java.util.Arrays;

/** A growing byte array for one thread. Unlike a ByteArrayOutputStream, it takes no lock for each byte. */
public final class ByteBuilder {
    private byte[] bytes;
    private int length;

    public ByteBuilder(int capacity) {
        bytes = new byte[capacity];
    }

    /** Appends the low eight bits. */
    public ByteBuilder add(int value) {
        reserve(1);
        bytes[length++] = (byte) value;
        return this;
    }

    public ByteBuilder add(byte[] source) {
        return add(source, 0, source.length);
    }

    public ByteBuilder add(byte[] source, int from, int to) {
        reserve(to - from);
        System.arraycopy(source, from, bytes, length, to - from);
        length += to - from;
        return this;
    }

    public int length() {
        return length;
    }

    /** Ends the builder's use. It copies nothing if the capacity was exact. */
    public byte[] build() {
        return length == bytes.length ? bytes : Arrays.copyOf(bytes, length);
    }

    public static byte[] concat(byte[] first, byte[] second) {
        return new ByteBuilder(first.length + second.length)
                .add(first)
                .add(second)
                .build();
    }

    private void reserve(int more) {
        if (length + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + more, 2 * bytes.length));
        }
    }
}
