package io.sidekey.tests;

import static io.sidekey.tests.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.cli.dev.Ports;
import io.sidekey.tests.harness.Launcher;
import io.sidekey.tests.harness.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class DevIT {
    private static final String READY = "Ctrl-C stops everything";
    private static final String OWN_CONFIGURATION = """
            sources: {east: {}, west: {}}
            entities: {note: {table: public.notes}}
            indexes: {notes_by_topic: {entity: note, partition_key: [topic]}}
            """;
    private static final String OWN_SETUP = """
            CREATE TABLE notes (id int PRIMARY KEY, topic text);
            INSERT INTO notes VALUES (1, concat_ws(' ', current_setting('sidekey.source'),
                current_setting('sidekey.shard'), current_setting('sidekey.shards')));
            """;

    @TempDir
    Path folder;

    private final List<Service> started = new ArrayList<>();
    private Launcher launcher;

    @RegisterExtension
    final AfterTestExecutionCallback cleanUp = context -> {
        for (Service dev : started) {
            dev.kill();
            context.getExecutionException().ifPresent(failure -> System.err.println(dev.log()));
        }
        eventually(() -> assertThat(processesInFolder()).isEmpty());
    };

    @BeforeEach
    void makeLauncher() {
        launcher = new Launcher(folder);
    }

    @Test
    void servesTheExampleAndKeepsItsDataThroughAKill() throws Exception {
        launcher = launcher.with("SIDEKEY_POSTGRES_BIN", "").with("LC_ALL", "C");
        Service dev = dev("--data", folder.resolve("my data").toString()).awaitLog(READY);

        assertThat(launcher.run("query", "movies_by_actor", "cast=Tom Hanks")
                        .assertSuccess()
                        .stdout())
                .containsSubsequence("Captain Phillips", "Apollo 13", "Toy Story", "Forrest Gump", "Big");
        assertThat(launcher.run("query", "movies_by_actor", "cast=ZOË ASHGROVE")
                        .assertSuccess()
                        .stdout())
                .contains("Zoë Ashgrove");
        assertThat(launcher.run("dev", "--data", "my data").assertExit(1).stderr())
                .contains("Another sidekey dev is using");
        String id = firstValue(
                dev,
                "my data",
                "shard0",
                "INSERT INTO movies VALUES (DEFAULT, 'New', 2027, 'Drama', '{Nobody}') RETURNING id");

        dev.kill();
        eventually(() -> assertThat(processesInFolder()).isEmpty());
        dev.start().awaitHealthy();

        eventually(() -> assertThat(dev.http().rows("movies_by_actor", Map.of("cast", "Nobody")))
                .containsExactly("shard0/" + id));
        assertThat(firstValue(dev, "my data", "shard0", "SELECT count(*) FROM movies"))
                .isEqualTo("2006");

        dev.stop();
        assertThat(processesInFolder()).isEmpty();
        assertThat(dev.log()).doesNotContain("Exception", password("my data"));
    }

    @Test
    void serversOnlySetsUpOnceAndServesOtherCommands() throws Exception {
        Files.writeString(folder.resolve("sidekey.yaml"), OWN_CONFIGURATION);
        Files.writeString(folder.resolve("sidekey.sql"), "\uFEFF" + OWN_SETUP + "SELECT mistake;");
        assertThat(launcher.run("dev", "--servers-only").assertExit(2).stderr())
                .contains("sidekey.sql failed on source 'east'", "mistake");
        assertThat(processesInFolder()).isEmpty();

        Files.writeString(folder.resolve("sidekey.sql"), OWN_SETUP);
        Service dev = dev("--servers-only").awaitLog(READY);
        launcher.run("apply").assertSuccess();
        assertThat(firstValue(dev, ".sidekey", "west", "SELECT topic FROM notes"))
                .isEqualTo("west 1 2");
        assertThat(firstValue(
                        dev,
                        ".sidekey",
                        "west",
                        "SELECT count(*) > 0 FROM pg_trigger WHERE tgrelid = 'notes'::regclass"))
                .isEqualTo("t");

        dev.stop();
        Files.writeString(folder.resolve("sidekey.sql"), "DROP TABLE notes");
        dev.start().awaitLog("sidekey.sql was not run on east, west");
        assertThat(firstValue(dev, ".sidekey", "east", "SELECT topic FROM notes"))
                .isEqualTo("east 0 2");
    }

    @Test
    void aStopDuringTheStartLeavesNoProcessAndNoHarm() throws Exception {
        Service dev = dev("--servers-only");
        eventually(() ->
                assertThat(folder.resolve(".sidekey/postgres/data-partial")).exists());

        dev.stop();

        assertThat(processesInFolder()).isEmpty();
        assertThat(dev.log()).doesNotContain("Exception", READY);
        dev.start().awaitLog(READY);
        assertThat(firstValue(dev, ".sidekey", "shard1", "SELECT count(*) FROM movies"))
                .isEqualTo("2005");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void ctrlCLeavesNoProcess() throws Exception {
        // As on a terminal, the signal goes to a whole process group. A build in the background would have it ignored.
        launcher = launcher.under("env", "--default-signal=INT", "setsid");
        Service dev = dev("--servers-only").awaitLog(READY);
        assertThat(processesInFolder()).isNotEmpty();

        new ProcessBuilder("sh", "-c", "kill -s INT -- -" + dev.process().pid())
                .start()
                .waitFor();

        assertThat(dev.awaitExit()).isEqualTo(130);
        assertThat(processesInFolder()).isEmpty();
        assertThat(folder.resolve(".sidekey/servers.properties")).doesNotExist();
    }

    @Test
    void aTakenPortIsRefused() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = String.valueOf(taken.getLocalPort());

            assertThat(launcher.run("dev", "--port", port).assertExit(1).stderr())
                    .contains("Port " + port + " is in use", "--port");
            assertThat(launcher.run("dev", "--port", "0", "--kafka-port", port)
                            .assertExit(1)
                            .stderr())
                    .contains("Port " + port + " is in use", "--kafka-port");
        }
    }

    private Service dev(String... options) {
        List<String> arguments = new ArrayList<>(List.of("dev"));
        arguments.addAll(List.of(options));
        Service dev = launcher.serve(Ports.free(), arguments.toArray(String[]::new));
        started.add(dev);
        return dev;
    }

    /** Connects to the address that the first run printed, so it also shows that the port was kept. */
    private String firstValue(Service dev, String data, String source, String sql) throws Exception {
        Matcher address = Pattern.compile("postgres@(\\S+/" + source + ")").matcher(dev.log());
        assertThat(address.find()).as("a URL for %s", source).isTrue();
        try (Connection connection = DriverManager.getConnection(
                        "jdbc:postgresql://" + address.group(1), "postgres", password(data));
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getString(1);
        }
    }

    private String password(String data) throws IOException {
        String line = Files.readString(folder.resolve(data).resolve("postgres/pgpass"))
                .strip();
        return line.substring(line.lastIndexOf(':') + 1);
    }

    private List<String> processesInFolder() {
        return ProcessHandle.allProcesses()
                .flatMap(process -> process.info().commandLine().stream())
                .filter(line -> line.contains(folder.getFileName().toString()))
                .toList();
    }
}
