package io.sidekey.model.definition;

import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A kind of row and its indexes.
 *
 * @param table null if the application appends documents
 * @param sources sorted by name
 * @param columns the columns to capture, sorted by name; empty for documents
 * @param indexes sorted by name
 * @param fetchColumns the columns that a query may fetch, sorted by name; empty for documents
 */
public record EntityDefinition(
        String name,
        @Nullable TableName table,
        List<String> sources,
        List<String> columns,
        List<IndexDefinition> indexes,
        List<String> fetchColumns) {
    public EntityDefinition {
        sources = sources.stream().sorted().toList();
        columns = columns.stream().sorted().toList();
        indexes = indexes.stream()
                .sorted(Comparator.comparing(IndexDefinition::name))
                .toList();
        fetchColumns = fetchColumns.stream().sorted().toList();
    }
}
