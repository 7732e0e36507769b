package io.sidekey.sources;

import io.sidekey.model.Documents;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.definition.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * One entity's capture, as installed on a source.
 *
 * @param idSql with {@code payloadSql}, the trigger's own expressions over a row {@code t}, for readers to use
 * @param revision changes each time the triggers are installed
 */
public record Capture(
        String entity,
        TableName table,
        List<String> keyColumns,
        List<String> columns,
        String idSql,
        String payloadSql,
        String revision) {
    /**
     * What the triggers cannot see of a table.
     *
     * @param shape of its columns and their capture
     * @param partitions of its partitions and their triggers
     */
    public record Fingerprint(String shape, String partitions) {}

    public static List<Capture> all(Source source) {
        return source.list(
                "SELECT * FROM sidekey.captures ORDER BY entity",
                row -> new Capture(
                        row.getString("entity"),
                        new TableName(row.getString("table_schema"), row.getString("table_name")),
                        Source.strings(row.getArray("key_columns")),
                        Source.strings(row.getArray("columns")),
                        row.getString("id_sql"),
                        row.getString("payload_sql"),
                        row.getString("revision")));
    }

    boolean documents() {
        return table.equals(RowExpressions.DOCUMENTS);
    }

    /**
     * Changes whenever rows may have changed unseen by the triggers.
     *
     * @throws SidekeyException if the triggers no longer capture the table
     */
    public Fingerprint fingerprint(Source source) {
        Table now = SourceTables.get(source, table);
        List<String> present =
                now.attributes(columns).stream().map(Table.Attribute::name).toList();
        for (String column : columns) {
            if (!present.contains(column)) {
                throw source.misconfigured(
                        "table %s no longer has the column '%s'. Bring it back, or change the indexes and run 'sidekey apply'."
                                .formatted(table, column));
            }
        }
        RowExpressions row = new RowExpressions(now, now.attributes(columns));
        if (!now.keyNames().equals(keyColumns) || !row.id("t").equals(idSql)) {
            throw source.misconfigured("the primary key of %s has changed. Run 'sidekey apply'.".formatted(table));
        }
        List<Triggers.OnTable> triggers = Triggers.on(source, now, documents() ? null : entity);
        if (!triggers.stream().allMatch(Triggers.OnTable::rows)) {
            throw source.misconfigured(
                    "Sidekey's trigger on %s is missing or disabled. Run 'sidekey apply'.".formatted(table));
        }
        List<String> facts = new ArrayList<>(List.of(revision));
        for (Table.Attribute attribute : row.watched()) {
            facts.add(attribute.revision());
            facts.addAll(attribute.column().labels());
        }
        facts.add(Long.toString(now.oid()));
        return new Fingerprint(
                digest(facts),
                digest(triggers.stream().map(Triggers.OnTable::fingerprint).toList()));
    }

    private static String digest(List<String> facts) {
        return UUID.nameUUIDFromBytes(Documents.write(facts)).toString();
    }
}
