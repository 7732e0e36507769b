package io.sidekey.topics;

/** Orders the changes of one row of one source. Versions of different rows say nothing about each other. */
public record Version(long epoch, long sequence) implements Comparable<Version> {
    @Override
    public int compareTo(Version other) {
        return epoch == other.epoch ? Long.compare(sequence, other.sequence) : Long.compare(epoch, other.epoch);
    }
}
