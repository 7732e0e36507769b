package io.sidekey.cli.config;

import io.sidekey.model.Excerpts;
import io.sidekey.model.definition.Column;
import io.sidekey.model.definition.FieldPath;
import io.sidekey.model.definition.KeyType;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A field that exists.
 *
 * @param column the column at the root of the path; empty in a document
 */
record Field(FieldPath path, Optional<Column> column) {
    private static final Pattern MISORDERED =
            Pattern.compile("(interval|money|inet|cidr|time(\\(\\d\\))? with time zone"
                    + "|(int4|int8|num|ts|tstz|date)(multi)?range)\\b.*");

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

    /** Whether the column's text sorts otherwise than its values do. */
    boolean isMisorderedAsText() {
        return MISORDERED.matcher(sqlType()).matches();
    }

    void refuseOrder(int line, Problems problems) {
        problems.add(
                line,
                "Column %s is %s, which would be ordered as text, not by value. Use a number or timestamp column, "
                        + "or add 'type: text' to accept that order.",
                Excerpts.quote(path.name()),
                sqlType());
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
