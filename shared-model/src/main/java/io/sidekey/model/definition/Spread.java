package io.sidekey.model.definition;

import java.util.Map;

/**
 * Over how many partitions the entries of one partition key lie. A number above the index's partition count means all.
 *
 * @param byDefault for every key that is not listed
 * @param keys by the value of the first partition-key part, or by a JSON array of the values of the leading parts
 */
public record Spread(int byDefault, Map<String, Integer> keys) {
    public static final Spread NONE = new Spread(1, Map.of());

    public Spread {
        keys = Map.copyOf(keys);
        if (byDefault < 1 || keys.values().stream().anyMatch(partitions -> partitions < 1)) {
            throw new IllegalArgumentException("A key lies in at least one partition.");
        }
    }
}
