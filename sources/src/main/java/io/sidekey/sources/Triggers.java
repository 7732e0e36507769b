package io.sidekey.sources;

import io.sidekey.model.definition.TableName;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An entity's triggers on a table and its partitions. A null entity stands for all document entities. */
final class Triggers {
    private static final String STATE = Sql.template("triggers.sql", Map.of());

    /**
     * The triggers on the table itself or on one partition.
     *
     * @param fingerprint changes if the trigger is altered, or if the table is truncated with no trigger to say so
     */
    record OnTable(TableName table, String owner, boolean rows, boolean truncate, String fingerprint) {}

    private Triggers() {}

    static List<OnTable> on(Source source, Table table, @Nullable String entity) {
        return source.list(
                STATE,
                row -> new OnTable(
                        new TableName(row.getString("nspname"), row.getString("relname")),
                        row.getString("owner"),
                        row.getBoolean("rows"),
                        row.getBoolean("truncate"),
                        row.getString("fingerprint")),
                table.oid(),
                name("rows", entity),
                name("truncate", entity));
    }

    /**
     * Partitions inherit a row trigger, but each needs its own for TRUNCATE. Creating a trigger waits for open
     * writers, so that every change after it is captured in the new form.
     */
    static String create(TableName table, List<TableName> withPartitions, @Nullable String entity) {
        String function = CaptureFunction.name(entity);
        StringBuilder sql =
                new StringBuilder("""
                CREATE OR REPLACE TRIGGER %1$s AFTER INSERT OR UPDATE OR DELETE ON %2$s
                  FOR EACH ROW EXECUTE FUNCTION %3$s();
                ALTER TABLE %2$s ENABLE ALWAYS TRIGGER %1$s;
                """.formatted(Sql.identifier(name("rows", entity)), Sql.table(table), function));
        for (TableName partition : withPartitions) {
            sql.append("""
                    CREATE OR REPLACE TRIGGER %1$s AFTER TRUNCATE ON %2$s EXECUTE FUNCTION %3$s();
                    ALTER TABLE ONLY %2$s ENABLE ALWAYS TRIGGER %1$s;
                    """.formatted(Sql.identifier(name("truncate", entity)), Sql.table(partition), function));
        }
        return sql.toString();
    }

    /** A new partition's trigger is created in the name of whoever adds the partition, which takes this privilege. */
    static String allowNewPartitions(Table table, List<OnTable> tree, String entity) {
        return !table.partitioned()
                ? ""
                : tree.stream()
                        .map(member -> Sql.identifier(member.owner()))
                        .distinct()
                        .collect(Collectors.joining(
                                ", ", "GRANT EXECUTE ON FUNCTION " + CaptureFunction.name(entity) + "() TO ", ";"));
    }

    private static String name(String event, @Nullable String entity) {
        return Sql.fitted("sidekey." + event + (entity == null ? "" : "." + entity));
    }
}
