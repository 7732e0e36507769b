package io.sidekey.cli.dev;

import static io.sidekey.model.ErrorCode.INVALID_CONFIGURATION;

import io.sidekey.model.SidekeyException;
import io.sidekey.topics.Timer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;

/** The files of an embedded PostgreSQL. Callers hold the folder's lock. */
record PostgresCluster(Path folder) {
    static final String USER = "postgres";

    Path data() {
        return folder.resolve("data");
    }

    /** In libpq's format. Without a password, every user of the machine could run programs as the server's owner. */
    Path passwordFile() {
        return folder.resolve("pgpass");
    }

    String password() throws IOException {
        String line = Files.readString(passwordFile()).strip();
        return line.substring(line.lastIndexOf(':') + 1);
    }

    /** Leaves a data folder that these programs can start on. */
    void prepare(PostgresPrograms programs) throws IOException, InterruptedException {
        String version = programs.majorVersion();
        if (!Files.exists(data())) {
            initialize(programs);
        }
        String written = Files.readString(data().resolve("PG_VERSION")).strip();
        if (!written.equals(version)) {
            throw new SidekeyException(INVALID_CONFIGURATION, """
                    %s was written by PostgreSQL %s, but the server in %s is version %s. \
                    Set %s to the bin folder of version %s, or choose another data folder.""".formatted(
                            data(), written, programs.bin(), version, PostgresPrograms.VARIABLE, written));
        }
        stopOrphan();
    }

    private void initialize(PostgresPrograms programs) throws IOException, InterruptedException {
        Path partial = folder.resolve("data-partial");
        PostgresPrograms.deleteIfExists(partial);
        String password = UUID.randomUUID().toString();
        PrivateFiles.writeText(passwordFile(), "%s:*:*:%s:%s\n".formatted(Ports.LOOPBACK, USER, password));
        Path barePassword = folder.resolve("password");
        PrivateFiles.writeText(barePassword, password);
        List<String> initdb = List.of(
                programs.initdb().toString(),
                "--pgdata=" + partial,
                "--username=" + USER,
                "--pwfile=" + barePassword,
                "--auth=scram-sha-256",
                "--encoding=UTF8",
                "--locale=C");
        try (PostgresProcess process = PostgresProcess.start(initdb, folder.resolve("initdb.log"))) {
            process.awaitSuccess();
        } finally {
            Files.delete(barePassword);
        }
        Files.move(partial, data());
    }

    /** A server is left over when its tether was killed too, or when it is still shutting down. */
    private void stopOrphan() throws IOException, InterruptedException {
        Path pidFile = data().resolve("postmaster.pid");
        Optional<ProcessHandle> owner = owner(pidFile);
        if (owner.isEmpty()) {
            return;
        }
        ProcessHandle process = owner.get();
        if (isServer(process)) {
            List<ProcessHandle> backends = process.children().toList();
            OptionalInt port = port(process);
            process.destroyForcibly();
            backends.forEach(ProcessHandle::destroyForcibly);
            // A dying process loses its command line first, and its socket only once its memory is freed.
            Timer patience = Timer.after(Duration.ofSeconds(10));
            while (!patience.isDue()
                    && (isServer(process)
                            || port.stream().anyMatch(held -> !Ports.isFree(held))
                            || backends.stream()
                                    .anyMatch(
                                            backend -> backend.info().command().isPresent()))) {
                Thread.sleep(20);
            }
        }
        // PostgreSQL would take a zombie, or a stranger that was given the same id, for a running server.
        Files.deleteIfExists(pidFile);
    }

    private static OptionalInt port(ProcessHandle server) {
        List<String> arguments = List.of(server.info().arguments().orElse(new String[0]));
        int flag = arguments.indexOf("-p");
        return flag < 0 ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(arguments.get(flag + 1)));
    }

    private boolean isServer(ProcessHandle process) {
        return process.info()
                .commandLine()
                .filter(line -> line.contains("postgres -D " + data() + " "))
                .isPresent();
    }

    private static Optional<ProcessHandle> owner(Path pidFile) throws IOException {
        try {
            return Files.readAllLines(pidFile).stream()
                    .limit(1)
                    .filter(line -> line.matches("\\d+"))
                    .findFirst()
                    .flatMap(pid -> ProcessHandle.of(Long.parseLong(pid)));
        } catch (NoSuchFileException stoppedCleanly) {
            return Optional.empty();
        }
    }
}
