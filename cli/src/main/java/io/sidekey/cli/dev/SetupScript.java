package io.sidekey.cli.dev;

import static io.sidekey.model.ErrorCode.INVALID_CONFIGURATION;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import io.sidekey.model.SidekeyException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;

/** A SQL file beside a configuration, which fills each new embedded source. */
record SetupScript(Stage stage, Path file, String sql) {
    /** When a script runs. Its receipt is a comment: on the database, or on the schema that {@code apply} makes. */
    enum Stage {
        BEFORE_APPLY(".sql", """
                SELECT coalesce(shobj_description(oid, 'pg_database'), ''),
                       EXISTS (SELECT FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema', 'sidekey'))
                FROM pg_database WHERE datname = current_database()"""),
        AFTER_APPLY(".after-apply.sql", """
                SELECT coalesce(obj_description('sidekey'::regnamespace, 'pg_namespace'), ''),
                       EXISTS (SELECT FROM sidekey.documents)""");

        private final String suffix;
        private final String receiptAndWhetherInUse;

        Stage(String suffix, String receiptAndWhetherInUse) {
            this.suffix = suffix;
            this.receiptAndWhetherInUse = receiptAndWhetherInUse;
        }
    }

    private static final String SETTINGS = """
            SELECT set_config('sidekey.source', ?, false),
                   set_config('sidekey.shard', ?, false),
                   set_config('sidekey.shards', ?, false)""";
    private static final String RECEIPT = "Set up by sidekey dev from the script ";

    static Optional<SetupScript> beside(Path configuration, Stage stage) throws IOException {
        Path file = configuration.resolveSibling(MoreFiles.getNameWithoutExtension(configuration) + stage.suffix);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        try {
            String text = Files.readString(file);
            return Optional.of(new SetupScript(
                    stage, file, text.replaceFirst("^\uFEFF", "").replace("\r\n", "\n")));
        } catch (CharacterCodingException e) {
            throw new SidekeyException(
                    INVALID_CONFIGURATION, "%s is not UTF-8 text. Save it as UTF-8.".formatted(file), e);
        }
    }

    /**
     * Runs the script if the database is new. Its receipt commits in the same transaction, so a kill leaves all of it
     * or nothing.
     *
     * @param sources every source of the configuration, in order
     * @return whether this very script has run there, now or before
     */
    boolean runOnce(Connection database, String source, List<String> sources) throws SQLException {
        String receipt = RECEIPT + Hashing.sha256().hashString(sql, UTF_8);
        database.setAutoCommit(false);
        try (Statement statement = database.createStatement();
                PreparedStatement settings = database.prepareStatement(SETTINGS)) {
            ResultSet state = statement.executeQuery(stage.receiptAndWhetherInUse);
            state.next();
            String earlier = state.getString(1);
            if (earlier.startsWith(RECEIPT) || state.getBoolean(2)) {
                return earlier.equals(receipt);
            }
            settings.setString(1, source);
            settings.setString(2, String.valueOf(sources.indexOf(source)));
            settings.setString(3, String.valueOf(sources.size()));
            settings.execute();
            run(statement, source);
            String holder = switch (stage) {
                case BEFORE_APPLY -> "DATABASE " + statement.enquoteIdentifier(source, true);
                case AFTER_APPLY -> "SCHEMA sidekey";
            };
            statement.execute("COMMENT ON %s IS '%s'".formatted(holder, receipt));
            database.commit();
            return true;
        }
    }

    private void run(Statement statement, String source) {
        try {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw new SidekeyException(
                    INVALID_CONFIGURATION,
                    "%s failed on source '%s'. Mend it and start again.\n%s".formatted(file, source, e.getMessage()),
                    e);
        }
    }
}
