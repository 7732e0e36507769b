package io.sidekey.sources;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.settings.SourceSettings;
import java.sql.SQLException;
import java.util.Objects;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** A failed call to a source, put into words. */
public final class SourceException extends SidekeyException {
    private static final long serialVersionUID = 1;
    private static final String CONNECTION_CLASS = "08";
    private static final String SHUTDOWN_CLASS = "57P";
    private static final String LOGIN_CLASS = "28";
    private static final String DATA_CLASS = "22";
    private static final String CONSTRAINT_CLASS = "23";
    private static final String NO_SUCH_DATABASE = "3D000";
    private static final String NO_PRIVILEGE = "42501";
    private static final String LOCK_NOT_AVAILABLE = "55P03";

    private final String state;

    SourceException(SourceSettings source, SQLException cause) {
        super(
                isOutage(state(cause)) ? ErrorCode.SOURCE_UNAVAILABLE : ErrorCode.SOURCE_MISCONFIGURED,
                describe(source, cause),
                cause);
        this.state = state(cause);
    }

    public boolean isOutage() {
        return isOutage(state);
    }

    public boolean isLockTimeout() {
        return state.equals(LOCK_NOT_AVAILABLE);
    }

    boolean isMissingPrivilege() {
        return state.equals(NO_PRIVILEGE);
    }

    /** Whether a value did not fit its type or domain. */
    boolean isBadValue() {
        return state.startsWith(DATA_CLASS) || state.startsWith(CONSTRAINT_CLASS);
    }

    private static boolean isOutage(String state) {
        return state.startsWith(CONNECTION_CLASS) || state.startsWith(SHUTDOWN_CLASS);
    }

    private static String state(SQLException cause) {
        return Objects.requireNonNullElse(cause.getSQLState(), "");
    }

    private static String describe(SourceSettings source, SQLException cause) {
        ServerErrorMessage server = cause instanceof PSQLException error ? error.getServerErrorMessage() : null;
        String reason = String.valueOf(server == null ? cause.getMessage() : server.getMessage())
                .replaceFirst("\\.$", "");
        String state = state(cause);
        String text;
        if (isOutage(state)) {
            text = "cannot be reached at %s: %s. Start the database, or correct the source's url."
                    .formatted(source.jdbcUrl(), reason);
        } else if (state.startsWith(LOGIN_CLASS)) {
            text = "refused the login: %s. Correct the source's user and password, or allow them in pg_hba.conf."
                    .formatted(reason);
        } else if (state.equals(NO_SUCH_DATABASE)) {
            text = "failed: %s. Create it, or correct the source's url.".formatted(reason);
        } else if (state.equals(NO_PRIVILEGE) && server != null && "CheckMyDatabase".equals(server.getRoutine())) {
            text = "refused the login: %s. Run GRANT CONNECT on that database to the source's user.".formatted(reason);
        } else if (state.equals(NO_PRIVILEGE)) {
            text =
                    "refused: %s. Connect as the role that owns the tables and the schema sidekey, or GRANT that role to this one."
                            .formatted(reason);
        } else {
            text = "failed: %s.".formatted(reason);
        }
        return "Source '%s' %s".formatted(source.name(), text);
    }
}
