package io.sidekey.model.definition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the values of a field compare, where a column or a key part declares it.
 *
 * @param labels an enum's values in their declared order, or empty for any other type
 */
public record FieldType(KeyType type, boolean ignoreCase, List<String> labels) {
    public FieldType {
        labels = List.copyOf(labels);
    }

    public static FieldType of(KeyType type) {
        return new FieldType(type, false, List.of());
    }

    public static FieldType of(KeyPart part) {
        return new FieldType(part.type(), part.ignoreCase(), part.labels());
    }

    /** Null for a column that holds JSON or a composite value. */
    public static @Nullable FieldType of(Column column) {
        KeyType type = column.keyType();
        return type == null ? null : new FieldType(type, column.ignoreCase(), column.labels());
    }
}
