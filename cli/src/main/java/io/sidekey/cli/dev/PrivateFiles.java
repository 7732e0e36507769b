package io.sidekey.cli.dev;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.collect.Maps;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** Small files that only their owner can read, and that a reader sees whole or not at all. */
final class PrivateFiles {
    private PrivateFiles() {}

    /** Empty if there is no such file. */
    static Map<String, String> readProperties(Path file) throws IOException {
        try (Reader reader = Files.newBufferedReader(file)) {
            Properties properties = new Properties();
            properties.load(reader);
            return Maps.fromProperties(properties);
        } catch (NoSuchFileException absent) {
            return Map.of();
        }
    }

    static void writeProperties(Path file, Map<String, String> values) throws IOException {
        Properties properties = new Properties();
        properties.putAll(values);
        StringWriter text = new StringWriter();
        properties.store(text, "Written by sidekey dev.");
        writeText(file, text.toString());
    }

    static void writeText(Path file, String text) throws IOException {
        Path folder =
                Files.createDirectories(file.toAbsolutePath().resolve("..").normalize());
        Path partial = Files.createTempFile(folder, "partial", null);
        Files.move(Files.writeString(partial, text), file, ATOMIC_MOVE);
    }
}
