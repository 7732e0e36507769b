package io.sidekey.cli.dev;

import static io.sidekey.cli.dev.Ports.LOOPBACK;
import static io.sidekey.cli.dev.PostgresCluster.USER;
import static io.sidekey.model.ErrorCode.SERVER_UNAVAILABLE;

import com.google.common.io.Closer;
import com.google.common.net.PercentEscaper;
import io.sidekey.model.SidekeyException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A durable PostgreSQL server on loopback, ready for logical decoding. It stops when this JVM does. */
public final class EmbeddedPostgres implements AutoCloseable {
    private static final Duration START_PATIENCE = Duration.ofMinutes(2);
    private static final PercentEscaper URL_TEXT = new PercentEscaper("-._/", false);
    private static final Map<String, String> DEFAULTS = Map.of(
            "listen_addresses", LOOPBACK,
            "unix_socket_directories", "",
            "wal_level", "logical",
            "fsync", "on",
            "synchronous_commit", "on",
            "max_connections", "300",
            "max_replication_slots", "64",
            "max_wal_senders", "64");

    private final PostgresCluster cluster;
    private final int port;
    private final String password;
    private final Closer resources;

    private EmbeddedPostgres(PostgresCluster cluster, int port, String password, Closer resources) {
        this.cluster = cluster;
        this.port = port;
        this.password = password;
        this.resources = resources;
    }

    /**
     * Returns once the server takes connections.
     *
     * @param port a port, or {@link Ports#ANY}
     * @param settings server settings that add to or replace the defaults
     * @param environment if its {@code SIDEKEY_POSTGRES_BIN} is set, that installation runs, not the bundled one
     */
    public static EmbeddedPostgres start(
            Path folder, int port, Map<String, String> settings, Map<String, String> environment)
            throws InterruptedException {
        // What a failed start has opened closes here; a server that runs takes it along.
        try (Startup startup = new Startup()) {
            startup.resources.register(FolderLock.acquire(folder, "embedded PostgreSQL")::close);
            PostgresCluster cluster = new PostgresCluster(folder.toRealPath());
            PostgresPrograms programs = PostgresPrograms.find(environment, cluster.folder());
            cluster.prepare(programs);
            int chosen = Ports.require(port, "PostgreSQL");
            PostgresProcess process = PostgresProcess.start(
                    command(programs, cluster, chosen, settings),
                    cluster.folder().resolve("postgres.log"));
            startup.resources.register(process::close);
            EmbeddedPostgres server = new EmbeddedPostgres(cluster, chosen, cluster.password(), startup.resources);
            server.awaitConnections(process);
            startup.succeeded = true;
            return server;
        } catch (IOException e) {
            throw new SidekeyException(
                    SERVER_UNAVAILABLE, "The embedded PostgreSQL did not start in %s: %s".formatted(folder, e), e);
        }
    }

    public int port() {
        return port;
    }

    /** The password of the superuser {@code postgres}, made up when the data folder was created. */
    public String password() {
        return password;
    }

    /** The superuser's URL for a configuration or for libpq. It holds the password. */
    public String url(String database) {
        return "postgresql://%s:%s@%s".formatted(USER, password, address(database));
    }

    /** A URL for {@code psql} that is safe to show: it names the file that holds the password. */
    public String printableUrl(String database) {
        return "postgresql://%s@%s?passfile=%s"
                .formatted(
                        USER,
                        address(database),
                        URL_TEXT.escape(cluster.passwordFile().toString()));
    }

    /** A new connection as the superuser. The database {@code postgres} always exists. */
    public Connection connect(String database) throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://" + address(database), USER, password);
    }

    @Override
    public void close() {
        try {
            resources.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String address(String database) {
        return "%s:%d/%s".formatted(LOOPBACK, port, URL_TEXT.escape(database));
    }

    private static List<String> command(
            PostgresPrograms programs, PostgresCluster cluster, int port, Map<String, String> settings) {
        List<String> command = new ArrayList<>(
                List.of(programs.postgres().toString(), "-D", cluster.data().toString(), "-p", String.valueOf(port)));
        Map<String, String> merged = new TreeMap<>(DEFAULTS);
        merged.putAll(settings);
        merged.forEach((name, value) -> command.addAll(List.of("-c", name + "=" + value)));
        return command;
    }

    private void awaitConnections(PostgresProcess process) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START_PATIENCE);
        while (process.isAlive() && Instant.now().isBefore(deadline)) {
            try {
                connect("postgres").close();
                return;
            } catch (SQLException stillStarting) {
                Thread.sleep(50);
            }
        }
        throw process.failure();
    }

    private static final class Startup implements AutoCloseable {
        final Closer resources = Closer.create();
        boolean succeeded;

        @Override
        public void close() throws IOException {
            if (!succeeded) {
                resources.close();
            }
        }
    }
}
