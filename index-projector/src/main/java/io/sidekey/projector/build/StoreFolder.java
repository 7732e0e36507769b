package io.sidekey.projector.build;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.sidekey.topics.TopicSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/** The folder of one build's stores. Kafka can restore all that it holds. */
public record StoreFolder(Path path) {
    /** Half, since a crash also loses what RocksDB had not flushed, which on a quiet index can be a day's writes. */
    private static final Duration TRUSTED = TopicSpec.DELETIONS_KEPT.dividedBy(2);

    /** The time is the file's content, which a copy or a restore of the folder keeps. */
    private Path stamp() {
        return path.resolveSibling(path.getFileName() + ".current-at");
    }

    void noteCurrent(Instant now) {
        try {
            Files.writeString(stamp(), now.toString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A store that has missed deletions which Kafka has since forgotten would keep those entries for good. */
    void deleteIfOutdated(Instant now) {
        try {
            // ISO timestamps sort as text, and a stamp that a crash has emptied sorts before them all.
            if (!Files.exists(stamp())
                    || Files.readString(stamp()).compareTo(now.minus(TRUSTED).toString()) < 0) {
                delete();
                Files.createDirectories(path);
                noteCurrent(now);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public void delete() {
        try {
            if (Files.exists(path)) {
                MoreFiles.deleteRecursively(path, RecursiveDeleteOption.ALLOW_INSECURE);
            }
            Files.deleteIfExists(stamp());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
