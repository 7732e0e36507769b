package io.sidekey.model.query;

/** A place in a range of entries, at first before them all. The arrays that it hands out must not change later. */
public interface EntryScan extends AutoCloseable {
    /** Moves to the next entry, if there is one. */
    boolean next();

    byte[] key();

    byte[] value();

    @Override
    void close();
}
