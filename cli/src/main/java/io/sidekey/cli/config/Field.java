package io.sidekey.cli.config;

import io.sidekey.model.definition.Column;
import io.sidekey.model.definition.FieldPath;
import io.sidekey.model.definition.KeyType;
import java.util.List;
import java.util.Optional;

/**
 * A field that exists.
 *
 * @param column the column at the root of the path; empty in a document
 */
record Field(FieldPath path, Optional<Column> column) {
    /** Finds the fields of one entity, and records a problem for each one that it lacks. */
    interface Finder {
        Optional<Field> find(DeclaredField field);
    }

    /** Empty inside JSON. */
    Optional<KeyType> keyType() {
        return column.map(Column::keyType);
    }

    String sqlType() {
        return column.map(Column::sqlType).orElse("JSON");
    }

    boolean isArray() {
        return column.filter(Column::array).isPresent();
    }

    boolean ignoresCase() {
        return column.filter(Column::ignoreCase).isPresent();
    }

    List<String> labels() {
        return column.map(Column::labels).orElse(List.of());
    }
}
