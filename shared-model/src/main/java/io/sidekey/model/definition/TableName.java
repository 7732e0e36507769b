package io.sidekey.model.definition;

/** A table's name exactly as PostgreSQL stores it, without quotes. */
public record TableName(String schema, String name) {
    @Override
    public String toString() {
        return schema + "." + name;
    }
}
