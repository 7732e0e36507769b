package io.sidekey.tests.harness;

import io.sidekey.cli.dev.EmbeddedKafka;
import io.sidekey.cli.dev.EmbeddedPostgres;
import io.sidekey.cli.dev.Ports;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.testcontainers.kafka.KafkaContainer;

/** The Kafka and the PostgreSQL that all tests of this JVM share. They start on first use and stop with the JVM. */
public final class Servers {
    private static final String KAFKA_IMAGE = "apache/kafka:4.4.0";
    private static Servers shared;

    private final EmbeddedPostgres postgres;
    private final String bootstrapServers;

    private Servers() throws Exception {
        Path folder = Files.createTempDirectory("sidekey-servers");
        postgres = EmbeddedPostgres.start(folder.resolve("postgres"), Ports.ANY, Map.of(), System.getenv());
        Runnable stopKafka;
        if ("container".equals(System.getProperty("sidekey.test.kafka"))) {
            KafkaContainer kafka = new KafkaContainer(KAFKA_IMAGE).withEnv("KAFKA_AUTO_CREATE_TOPICS_ENABLE", "false");
            kafka.start();
            bootstrapServers = kafka.getBootstrapServers();
            stopKafka = kafka::stop;
        } else {
            // This broker never restarts, and a busy machine must not get it fenced.
            EmbeddedKafka kafka = EmbeddedKafka.start(
                    folder.resolve("kafka"), Ports.ANY, Map.of("broker.session.timeout.ms", "60000"));
            bootstrapServers = kafka.bootstrapServers();
            stopKafka = kafka::close;
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            postgres.close();
            stopKafka.run();
            Unchecked.deleteRecursively(folder);
        }));
    }

    public static synchronized Servers shared() {
        if (shared == null) {
            shared = Unchecked.get(Servers::new);
        }
        return shared;
    }

    public EmbeddedPostgres postgres() {
        return postgres;
    }

    public String bootstrapServers() {
        return bootstrapServers;
    }
}
