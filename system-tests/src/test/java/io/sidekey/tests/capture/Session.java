package io.sidekey.tests.capture;

import io.sidekey.tests.harness.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** An application's connection, which lasts over several statements. */
record Session(Connection connection) implements AutoCloseable {
    static Session on(Database database) {
        return new Session(database.connect());
    }

    /** Each statement goes to the server by itself. */
    Session run(String... statements) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
        return this;
    }

    String value(String query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            rows.next();
            return rows.getString(1);
        }
    }

    /** How many the open transaction has written. */
    int outboxRows(String condition) throws SQLException {
        return Integer.parseInt(
                value("SELECT count(*) FROM sidekey.outbox WHERE xmin = pg_current_xact_id()::xid AND " + condition));
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
