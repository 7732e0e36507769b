package io.sidekey.model.definition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A source's column, as index definitions see it. For an array, the key type and the flags describe its elements.
 *
 * @param sqlType PostgreSQL's name of the type, for messages
 * @param keyType null if the column holds JSON or a composite value, whose fields are typed by the definition
 * @param labels an enum's values in their declared order, or empty
 */
public record Column(
        String name,
        String sqlType,
        @Nullable KeyType keyType,
        boolean array,
        boolean ignoreCase,
        List<String> labels) {
    public Column {
        labels = List.copyOf(labels);
    }
}
