package io.sidekey.sources;

import java.util.HashSet;
import java.util.Set;

/**
 * Which transactions had ended at one moment. Ids are the low 32 bits, as the log gives them.
 *
 * @param next no transaction from this one on had ended
 */
public record Snapshot(int next, Set<Integer> running) {
    /** Reads PostgreSQL's {@code xmin:xmax:xip,xip}. */
    public static Snapshot parse(String text) {
        String[] fields = text.split("[:,]", -1);
        Set<Integer> running = new HashSet<>();
        for (int i = 2; i < fields.length; i++) {
            if (!fields[i].isEmpty()) {
                running.add((int) Long.parseLong(fields[i]));
            }
        }
        return new Snapshot((int) Long.parseLong(fields[1]), running);
    }

    public boolean hasEndedAllUpTo(int transaction) {
        return hasEnded(transaction) && running.stream().allMatch(other -> other - transaction > 0);
    }

    public boolean hasEnded(int transaction) {
        // Ids wrap around, so their order is the sign of their difference.
        return transaction - next < 0 && !running.contains(transaction);
    }
}
