package io.sidekey.model.definition;

import java.util.List;

/** What an entry carries besides its key: the whole captured row, or the listed fields. */
public record Include(boolean wholeRow, List<FieldPath> fields) {
    public static final Include KEYS = new Include(false, List.of());
    public static final Include ALL = new Include(true, List.of());

    public Include {
        fields = List.copyOf(fields);
    }
}
