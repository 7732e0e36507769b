package io.sidekey.cli.dev;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A PostgreSQL program that does not outlive this JVM, even one that is killed. */
final class PostgresProcess implements AutoCloseable {
    /**
     * Runs its arguments until its input ends, which the system sees to when the JVM dies. TERM ends a program that
     * has no handlers yet; INT makes a running server stop without waiting for its clients.
     */
    private static final String TETHER = """
            exec 3<&0
            "$@" </dev/null 3<&- &
            program=$!
            trap '' INT TERM HUP
            { read -r _ <&3; kill -TERM $program; kill -INT $program; } 2>/dev/null &
            watcher=$!
            wait $program
            status=$?
            kill -KILL $watcher 2>/dev/null
            wait $watcher 2>/dev/null
            exit $status
            """;

    private static final boolean IS_ROOT = new UnixSystem().getUid() == 0;
    private static final int NOBODY = 65_534;

    /**
     * PostgreSQL refuses to run as root. It keeps root's access to files, since its folder may lie inside one that
     * only root can enter. Unlike a user namespace, this needs no more than a default container is given.
     */
    private static final List<String> AS_NOBODY = List.of(
            "setpriv",
            "--reuid=" + NOBODY,
            "--regid=" + NOBODY,
            "--clear-groups",
            "--securebits=+no_setuid_fixup",
            "--inh-caps=+dac_override",
            "--ambient-caps=+dac_override");

    private static final Duration STOP_PATIENCE = Duration.ofSeconds(10);
    private static final int LOG_LINES_SHOWN = 10;

    private final Process process;
    private final Path log;

    private PostgresProcess(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    static PostgresProcess start(List<String> command, Path log) throws IOException {
        List<String> whole = new ArrayList<>(List.of("/bin/sh", "-c", TETHER, "sidekey-postgres"));
        if (IS_ROOT) {
            whole.addAll(AS_NOBODY);
        }
        whole.addAll(command);
        ProcessBuilder builder = new ProcessBuilder(whole)
                .directory(log.toFile().getParentFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        // The user's own PGPORT, PGDATA and the like are meant for other servers.
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        return new PostgresProcess(builder.start(), log);
    }

    boolean isAlive() {
        return process.isAlive();
    }

    void awaitSuccess() throws IOException, InterruptedException {
        if (process.waitFor() != 0) {
            throw failure();
        }
    }

    /** The end of the log, which is where PostgreSQL gives its reason. */
    IOException failure() throws IOException {
        List<String> lines = new String(Files.readAllBytes(log), UTF_8).lines().toList();
        List<String> last = lines.subList(Math.max(0, lines.size() - LOG_LINES_SHOWN), lines.size());
        return new IOException("%s ends with:\n%s".formatted(log, String.join("\n", last)));
    }

    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
        Process stopped = process.onExit()
                .completeOnTimeout(process, STOP_PATIENCE.toSeconds(), SECONDS)
                .join();
        if (stopped.isAlive()) {
            // A replication client that does not answer holds up a shutdown for good. Recovery loses nothing.
            process.descendants().toList().forEach(ProcessHandle::destroyForcibly);
            process.onExit().join();
        }
    }
}
