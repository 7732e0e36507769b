package io.sidekey.sources;

import io.sidekey.model.definition.Column;
import io.sidekey.model.definition.TableName;
import java.util.Comparator;
import java.util.List;

/**
 * A table as its source describes it now.
 *
 * @param key the primary key's columns in order; empty if there is none
 */
record Table(TableName name, long oid, boolean partitioned, List<Attribute> attributes, List<Attribute> key) {
    /**
     * A column, with what SQL on it needs.
     *
     * @param castType the column's type with no length and no domain, so that a cast to it cuts and refuses nothing
     * @param needsCast whether it is a key column of a domain over an enum, which has no operators of its own
     * @param baseType the built-in name behind any domain and array, such as {@code int4}
     * @param operatorSchema for a key column, the schema of the operators that its index serves
     * @param revision changes whenever the column is altered, even if it keeps its name and type
     */
    record Attribute(
            Column column,
            String castType,
            boolean needsCast,
            String baseType,
            boolean virtual,
            String operatorSchema,
            String revision) {
        String name() {
            return column.name();
        }
    }

    List<String> keyNames() {
        return key.stream().map(Attribute::name).toList();
    }

    /** The named columns that the table has, in alphabetical order, so that every shard spells a row alike. */
    List<Attribute> attributes(List<String> names) {
        return attributes.stream()
                .filter(attribute -> names.contains(attribute.name()))
                .sorted(Comparator.comparing(Attribute::name))
                .toList();
    }
}
