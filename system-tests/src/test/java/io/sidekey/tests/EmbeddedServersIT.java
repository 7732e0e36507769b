package io.sidekey.tests;

import static io.sidekey.tests.harness.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sidekey.cli.dev.EmbeddedKafka;
import io.sidekey.cli.dev.EmbeddedPostgres;
import io.sidekey.cli.dev.Ports;
import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Kafka;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedServersIT {
    @TempDir
    Path folder;

    @Test
    void postgresIsDurableReadyForDecodingAndClosedToStrangers() {
        try (Deployment deployment = Deployment.withShards(1)) {
            Database shard = deployment.shard(0);

            assertThat(shard.column(
                            "SELECT current_setting(name) FROM unnest(?::text[]) name",
                            "{wal_level,fsync,synchronous_commit,server_encoding,listen_addresses}"))
                    .containsExactly("logical", "on", "on", "UTF8", "127.0.0.1");
            String url = "jdbc:postgresql://127.0.0.1:%d/postgres"
                    .formatted(shard.server().port());
            assertThatThrownBy(() -> DriverManager.getConnection(url, "postgres", "wrong")
                            .close())
                    .hasMessageContaining("password authentication failed");
        }
    }

    @Test
    void postgresReplacesAnOrphanAndRefusesAnotherVersionsData() throws Exception {
        Path data = folder.resolve("with spaces é");
        int port;
        ProcessHandle orphan;
        try (EmbeddedPostgres first = startPostgres(data, Ports.ANY)) {
            port = first.port();
            new Database(first, "first", "postgres").execute("CREATE TABLE kept AS SELECT 7 AS number");
            long pid = Long.parseLong(
                    Files.readAllLines(data.resolve("data/postmaster.pid")).get(0));
            orphan = ProcessHandle.of(pid).orElseThrow();
            ProcessHandle tether = orphan.parent().orElseThrow();
            tether.children().filter(child -> !child.equals(orphan)).forEach(ProcessHandle::destroyForcibly);
            tether.destroyForcibly();
        }
        assertThat(orphan.info().commandLine()).isPresent();

        try (EmbeddedPostgres second = startPostgres(data, port)) {
            assertThat(orphan.info().commandLine()).isEmpty();
            assertThat(new Database(second, "second", "postgres").number("TABLE kept"))
                    .isEqualTo(7);
        }

        Files.writeString(data.resolve("data/PG_VERSION"), "12\n");
        assertThatThrownBy(() -> startPostgres(data, port))
                .hasMessageContainingAll("was written by PostgreSQL 12", "SIDEKEY_POSTGRES_BIN");
    }

    @Test
    void aFolderWithoutPostgresIsRefused() {
        Map<String, String> environment = Map.of("SIDEKEY_POSTGRES_BIN", folder.toString());

        assertThatThrownBy(() -> EmbeddedPostgres.start(folder, Ports.ANY, Map.of(), environment))
                .hasMessageContaining("lacks postgres or initdb");
    }

    @Test
    void kafkaKeepsRecordsAcrossARestart() throws Exception {
        try (EmbeddedKafka first = EmbeddedKafka.start(folder, Ports.ANY, Map.of())) {
            Kafka kafka = new Kafka(first.bootstrapServers(), "test");
            try (var admin = kafka.admin();
                    var producer = kafka.producer()) {
                admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1)))
                        .all()
                        .get();
                producer.send(new ProducerRecord<>("kept", "value")).get();
            }
        }

        try (EmbeddedKafka second = EmbeddedKafka.start(folder, Ports.ANY, Map.of())) {
            eventually(() -> assertThat(new Kafka(second.bootstrapServers(), "test").records("kept"))
                    .extracting(ConsumerRecord::value)
                    .containsExactly("value"));
        }
    }

    @Test
    void aTakenPortIsRefused() throws Exception {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> EmbeddedKafka.start(folder, taken.getLocalPort(), Map.of()))
                    .hasMessageContaining("Port %d is in use", taken.getLocalPort());
        }
    }

    private static EmbeddedPostgres startPostgres(Path data, int port) throws InterruptedException {
        return EmbeddedPostgres.start(data, port, Map.of(), System.getenv());
    }
}
