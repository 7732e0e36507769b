package io.sidekey.cli.dev;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The configuration and setup script that {@code dev} runs when it is given none. */
final class MovieExample {
    private MovieExample() {}

    /** Copies both into the data folder, where the user may read and edit them, and returns the configuration. */
    static Path install(Path data) throws IOException {
        for (String name : List.of("movies.sql", "movies.yaml")) {
            if (!Files.exists(data.resolve(name))) {
                PrivateFiles.writeText(
                        data.resolve(name), Resources.toString(Resources.getResource(MovieExample.class, name), UTF_8));
            }
        }
        return data.resolve("movies.yaml");
    }
}
