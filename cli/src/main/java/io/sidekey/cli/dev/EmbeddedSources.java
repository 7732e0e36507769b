package io.sidekey.cli.dev;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The sources that have no URL: one database each, under the source's name, in the embedded PostgreSQL. */
record EmbeddedSources(EmbeddedPostgres server, List<String> names) {
    private static final String DUPLICATE_DATABASE = "42P04";

    void createMissing() throws SQLException {
        try (Connection connection = server.connect("postgres");
                Statement statement = connection.createStatement()) {
            for (String name : names) {
                try {
                    statement.execute("CREATE DATABASE " + statement.enquoteIdentifier(name, true));
                } catch (SQLException e) {
                    if (!DUPLICATE_DATABASE.equals(e.getSQLState())) {
                        throw e;
                    }
                }
            }
        }
    }

    /** Returns the sources that were set up in some other way, and so were left as they are. */
    List<String> setUp(SetupScript script, List<String> allSources) throws SQLException {
        List<String> untouched = new ArrayList<>();
        for (String name : names) {
            try (Connection database = server.connect(name)) {
                if (!script.runOnce(database, name, allSources)) {
                    untouched.add(name);
                }
            }
        }
        return untouched;
    }

    Map<String, String> urls() {
        return byName(server::url);
    }

    Map<String, String> printableUrls() {
        return byName(server::printableUrl);
    }

    private Map<String, String> byName(UnaryOperator<String> url) {
        Map<String, String> urls = new LinkedHashMap<>();
        names.forEach(name -> urls.put(name, url.apply(name)));
        return urls;
    }
}
