package io.sidekey.cli.dev;

import static io.sidekey.model.ErrorCode.INVALID_CONFIGURATION;

import io.sidekey.cli.config.Configuration;
import io.sidekey.model.SidekeyException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How other commands find the servers of a {@code sidekey dev} that is running from the current folder. */
public final class DevServers {
    static final String FOLDER = ".sidekey";
    static final Path DEFAULT_CONFIGURATION = Path.of("sidekey.yaml");

    private static final Path FILE = Path.of(FOLDER, "servers.properties");
    private static final String PROCESS = "process";
    private static final String CONFIGURATION = "configuration";
    private static final String KAFKA = "kafka";
    private static final String PROJECTOR = "projector";
    private static final String SOURCE = "source.";

    private DevServers() {}

    /**
     * Loads the named file, or {@code sidekey.yaml}, or if there is none the file that {@code dev} is running. The
     * embedded servers stand in wherever it names none.
     */
    public static Configuration configuration(@Nullable Path configOption, Map<String, String> environment) {
        Map<String, String> running = running();
        Path file = configOption;
        if (file == null) {
            String devsFile = running.get(CONFIGURATION);
            file = devsFile == null || Files.exists(DEFAULT_CONFIGURATION) ? DEFAULT_CONFIGURATION : Path.of(devsFile);
        }
        Map<String, String> urls = new HashMap<>();
        running.forEach((key, url) -> {
            if (key.startsWith(SOURCE)) {
                urls.put(key.substring(SOURCE.length()), url);
            }
        });
        return Configuration.load(file, environment).withServers(running.get(KAFKA), urls);
    }

    /** Empty unless {@code dev} is running from here with a projector. */
    public static Optional<URI> projectorUrl() {
        return Optional.ofNullable(running().get(PROJECTOR)).map(URI::create);
    }

    static void announce(Path configuration, @Nullable String kafka, Map<String, String> urls, @Nullable URI projector)
            throws IOException {
        Map<String, String> values = new HashMap<>();
        values.put(PROCESS, ownProcess());
        values.put(CONFIGURATION, configuration.toAbsolutePath().toString());
        if (kafka != null) {
            values.put(KAFKA, kafka);
        }
        if (projector != null) {
            values.put(PROJECTOR, projector.toString());
        }
        urls.forEach((source, url) -> values.put(SOURCE + source, url));
        PrivateFiles.writeProperties(FILE, values);
    }

    /** Leaves the file alone if a later {@code dev}, on other data, has taken it over. */
    static void withdraw() throws IOException {
        if (ownProcess().equals(PrivateFiles.readProperties(FILE).get(PROCESS))) {
            Files.deleteIfExists(FILE);
        }
    }

    /** What a killed {@code dev} left behind must not lead commands away from the user's own servers. */
    private static Map<String, String> running() {
        try {
            Map<String, String> values = PrivateFiles.readProperties(FILE);
            boolean alive = Optional.ofNullable(values.get(PROCESS))
                    .flatMap(process -> ProcessHandle.of(Long.parseLong(process)))
                    .isPresent();
            return alive ? values : Map.of();
        } catch (IOException | IllegalArgumentException e) {
            throw new SidekeyException(
                    INVALID_CONFIGURATION,
                    "Cannot read %s, where `sidekey dev` lists its servers. Run as the user who started it, or delete the file."
                            .formatted(FILE),
                    e);
        }
    }

    private static String ownProcess() {
        return String.valueOf(ProcessHandle.current().pid());
    }
}
