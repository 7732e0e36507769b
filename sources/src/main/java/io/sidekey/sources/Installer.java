package io.sidekey.sources;

import io.sidekey.model.Limits;
import io.sidekey.model.definition.Column;
import io.sidekey.model.definition.KeyType;
import io.sidekey.model.definition.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans what a source lacks. Planning changes nothing. */
public final class Installer {
    /**
     * An entity to capture.
     *
     * @param table null for documents
     * @param columns those that the table lacks are left out
     * @param rereadAnyway whether to have the rows read again even if capture is as wanted
     */
    public record Wanted(String entity, @Nullable TableName table, List<String> columns, boolean rereadAnyway) {}

    private static final RowExpressions DOCUMENTS = documents();

    private final Source source;

    public Installer(Source source) {
        this.source = source;
    }

    /** Empty if the source is as wanted. Captures that are not wanted are removed. */
    public List<InstallStep> plan(String namespace, List<Wanted> wanted) {
        List<InstallStep> steps = new ArrayList<>();
        Map<String, Capture> installed = new HashMap<>();
        if (Installation.find(source, namespace) == null) {
            Fitness.checkDatabase(source);
            steps.add(
                    new InstallStep(source, "install the outbox", null, schema(namespace) + documentTriggers(), false));
        } else {
            Capture.all(source).forEach(capture -> installed.put(capture.entity(), capture));
            if (!isComplete(Triggers.on(source, SourceTables.get(source, RowExpressions.DOCUMENTS), null))) {
                steps.add(new InstallStep(
                        source,
                        "mend the triggers for documents",
                        RowExpressions.DOCUMENTS,
                        documentTriggers(),
                        false));
            }
        }
        for (Wanted entity : wanted) {
            InstallStep step = capture(entity, installed.remove(entity.entity()));
            if (step != null) {
                steps.add(step);
            }
        }
        for (Capture unwanted : installed.values()) {
            String sql = dropTriggers(unwanted)
                    + "DELETE FROM sidekey.captures WHERE entity = %1$s; DELETE FROM sidekey.outbox WHERE entity = %1$s"
                            .formatted(Sql.literal(unwanted.entity()));
            steps.add(new InstallStep(source, "stop capturing " + unwanted.entity(), unwanted.table(), sql, true));
        }
        return steps;
    }

    private @Nullable InstallStep capture(Wanted wanted, @Nullable Capture installed) {
        String entity = wanted.entity();
        TableName name = wanted.table();
        if (name == null) {
            return installed != null && installed.documents() && !wanted.rereadAnyway()
                    ? null
                    : new InstallStep(
                            source,
                            "accept documents of " + entity,
                            null,
                            dropTriggers(installed) + register(entity, DOCUMENTS),
                            false);
        }
        Table table = SourceTables.get(source, name);
        RowExpressions row = new RowExpressions(table, table.attributes(wanted.columns()));
        Fitness.checkTable(source, table, row.captured());
        List<Triggers.OnTable> triggers = Triggers.on(source, table, entity);
        boolean sameTable = installed != null && installed.table().equals(name);
        if (installed != null
                && !wanted.rereadAnyway()
                && sameTable
                && isComplete(triggers)
                && installed.idSql().equals(row.id("t"))
                && installed.payloadSql().equals(row.payload("t"))) {
            return null;
        }
        // A renamed table keeps its triggers, which would go on capturing it under this entity.
        String sql = (sameTable && isComplete(triggers) ? "" : dropTriggers(installed))
                + CaptureFunction.create(entity, row)
                + Triggers.create(
                        name, triggers.stream().map(Triggers.OnTable::table).toList(), entity)
                + Triggers.allowNewPartitions(table, triggers, entity)
                + register(entity, row);
        String description = "capture %s from %s (%s), and read its rows"
                .formatted(entity, name, RowExpressions.join(row.captured(), ", ", Table.Attribute::name));
        return new InstallStep(source, description, name, sql, false);
    }

    private static boolean isComplete(List<Triggers.OnTable> triggers) {
        return triggers.stream().allMatch(table -> table.rows() && table.truncate());
    }

    private String schema(String namespace) {
        return Sql.template(
                "schema.sql",
                Map.of(
                        "format", Integer.toString(Installation.FORMAT),
                        "namespace", Sql.literal(namespace),
                        "source", Sql.literal(source.name()),
                        "row_bytes", Integer.toString(Limits.ROW_BYTES)));
    }

    private static String documentTriggers() {
        return CaptureFunction.create(null, DOCUMENTS)
                + Triggers.create(RowExpressions.DOCUMENTS, List.of(RowExpressions.DOCUMENTS), null);
    }

    private static String dropTriggers(@Nullable Capture capture) {
        return capture == null
                ? ""
                : "DROP FUNCTION IF EXISTS " + CaptureFunction.name(capture.entity()) + "() CASCADE;";
    }

    private static String register(String entity, RowExpressions row) {
        return """
                DELETE FROM sidekey.captures WHERE entity = %1$s;
                INSERT INTO sidekey.captures (entity, table_schema, table_name, key_columns, columns, id_sql, payload_sql)
                VALUES (%1$s, %2$s, %3$s, %4$s, %5$s, %6$s, %7$s);
                """.formatted(
                        Sql.literal(entity),
                        Sql.literal(row.table().name().schema()),
                        Sql.literal(row.table().name().name()),
                        names(row.table().key()),
                        names(row.captured()),
                        Sql.literal(row.id("t")),
                        Sql.literal(row.payload("t")));
    }

    private static String names(List<Table.Attribute> attributes) {
        return attributes.stream()
                .map(attribute -> Sql.literal(attribute.name()))
                .collect(Collectors.joining(", ", "ARRAY[", "]::text[]"));
    }

    /** Described here, since a plan needs it before the table exists. */
    private static RowExpressions documents() {
        List<Table.Attribute> columns = Stream.of("entity", "id", "document")
                .map(name -> new Column(name, "text", KeyType.TEXT, false, false, List.of()))
                .map(column -> new Table.Attribute(column, "text", false, "text", false, "pg_catalog", ""))
                .toList();
        return new RowExpressions(
                new Table(RowExpressions.DOCUMENTS, 0, false, columns, columns.subList(0, 2)), columns.subList(2, 3));
    }
}
