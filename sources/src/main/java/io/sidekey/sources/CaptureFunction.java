package io.sidekey.sources;

import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the trigger function that copies a table's changes into the outbox. */
final class CaptureFunction {
    private CaptureFunction() {}

    /** All document entities share one function, for which {@code entity} is null. */
    static String name(@Nullable String entity) {
        return "sidekey." + Sql.identifier(entity == null ? "capture" : Sql.fitted("capture." + entity));
    }

    static String create(@Nullable String entity, RowExpressions row) {
        Map<String, String> values = new HashMap<>();
        values.put("old_image", row.image("OLD"));
        values.put("new_image", row.image("NEW"));
        values.put("old_id", row.id("OLD"));
        values.put("new_id", row.id("NEW"));
        values.put("payload", row.payload("NEW"));
        values.put("partition", row.table().partitioned() ? "TG_RELID" : "NULL");
        values.put("id_query", Sql.literal("SELECT " + row.id("($1)")));
        values.put("payload_query", Sql.literal("SELECT " + row.payload("($1)")));
        values.put("id_taken_query", Sql.literal(idTaken(row)));
        values.put("old_entity", entity == null ? "OLD.entity" : Sql.literal(entity));
        values.put("new_entity", entity == null ? "NEW.entity" : Sql.literal(entity));
        values.put(
                "entities",
                entity == null
                        ? "SELECT entity FROM sidekey.captures WHERE table_schema = 'sidekey'"
                        : "VALUES (" + Sql.literal(entity) + ")");
        return """
                CREATE OR REPLACE FUNCTION %1$s() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER %2$s AS %3$s;
                REVOKE ALL ON FUNCTION %1$s() FROM PUBLIC;
                """.formatted(
                name(entity),
                Source.PINNED_SETTINGS.stream().map(setting -> "SET " + setting).collect(Collectors.joining(" ")),
                Sql.literal(Sql.template("capture.sql", values)));
    }

    private static String idTaken(RowExpressions row) {
        String sameKey = RowExpressions.join(
                row.table().key(),
                " AND ",
                part -> RowExpressions.equal("t", part, RowExpressions.column("($1)", part)));
        return " t WHERE %s AND %s = %s)".formatted(sameKey, row.id("t"), row.id("($1)"));
    }
}
