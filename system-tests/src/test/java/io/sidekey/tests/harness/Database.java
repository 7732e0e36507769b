package io.sidekey.tests.harness;

import io.sidekey.cli.dev.EmbeddedPostgres;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/**
 * One source, reached as the superuser. Each statement runs on a connection of its own.
 *
 * @param source its name in the configuration
 * @param name its name on the server
 */
public record Database(EmbeddedPostgres server, String source, String name) {
    public String url() {
        return server.url(name);
    }

    /** The caller must close it. */
    public Connection connect() {
        return Unchecked.get(() -> server.connect(name));
    }

    /** Runs one statement or several. */
    public void execute(String sql) {
        Unchecked.run(() -> {
            try (Connection connection = connect();
                    Statement statement = connection.createStatement()) {
                statement.execute(sql);
            }
        });
    }

    /** The first column of every row, as text. Also serves to run a statement with parameters. */
    public List<String> column(String sql, Object... parameters) {
        return Unchecked.get(() -> {
            try (Connection connection = connect();
                    PreparedStatement statement = connection.prepareStatement(sql)) {
                for (int i = 0; i < parameters.length; i++) {
                    statement.setObject(i + 1, parameters[i]);
                }
                List<String> values = new ArrayList<>();
                if (statement.execute()) {
                    ResultSet rows = statement.getResultSet();
                    while (rows.next()) {
                        values.add(rows.getString(1));
                    }
                }
                return values;
            }
        });
    }

    /** The first column of the first row, as a number. */
    public long number(String sql, Object... parameters) {
        return Long.parseLong(column(sql, parameters).get(0));
    }

    void create() {
        administration().execute("CREATE DATABASE " + name);
    }

    void drop() {
        // An active slot stops even a forced drop, and a killed relay's sender takes a moment to notice.
        Waiting.await("the slots of " + name + " to be released")
                .until(() -> administration()
                        .column(
                                "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots"
                                        + " WHERE database = ? AND active",
                                name)
                        .isEmpty());
        administration().execute("DROP DATABASE IF EXISTS " + name + " WITH (FORCE)");
    }

    private Database administration() {
        return new Database(server, source, "postgres");
    }
}
