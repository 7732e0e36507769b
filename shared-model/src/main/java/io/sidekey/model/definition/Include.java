package io.sidekey.model.definition;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What an entry carries besides its key: the whole captured row, or the listed fields.
 *
 * @param columnTypes by column name; see {@link #typedBy}
 */
public record Include(boolean wholeRow, List<FieldPath> fields, Map<String, FieldType> columnTypes) {
    public static final Include KEYS = new Include(false, List.of());
    public static final Include ALL = new Include(true, List.of());

    public Include {
        fields = List.copyOf(fields);
        columnTypes = Map.copyOf(columnTypes);
    }

    public Include(boolean wholeRow, List<FieldPath> fields) {
        this(wholeRow, fields, Map.of());
    }

    /**
     * Adds the types of the included columns, given a table's captured columns. Without them, a query would filter
     * timestamps and enums as plain text.
     */
    public Include typedBy(List<Column> columns) {
        Map<String, FieldType> types = new HashMap<>();
        for (Column column : columns) {
            FieldType type = FieldType.of(column);
            if (type != null && (wholeRow || fields.contains(FieldPath.of(column.name())))) {
                types.put(column.name(), type);
            }
        }
        return new Include(wholeRow, fields, types);
    }
}
