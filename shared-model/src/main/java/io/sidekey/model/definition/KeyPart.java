package io.sidekey.model.definition;

import java.util.List;

/**
 * One part of a partition key or sort key, with every default already chosen.
 *
 * @param each whether the path meets an array, and makes one entry per distinct element
 * @param labels an enum's values in their declared order, or empty for any other type
 */
public record KeyPart(
        FieldPath path, KeyType type, boolean descending, boolean each, boolean ignoreCase, List<String> labels) {
    public KeyPart {
        labels = List.copyOf(labels);
    }
}
