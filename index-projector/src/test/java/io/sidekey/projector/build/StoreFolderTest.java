package io.sidekey.projector.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreFolderTest {
    @Test
    void storesAreKeptUntilKafkaMayHaveForgottenDeletionsThatTheyLack(@TempDir Path stores) throws IOException {
        Instant start = Instant.parse("2027-01-01T00:00:00Z");
        StoreFolder folder = new StoreFolder(stores.resolve("build"));
        folder.deleteIfOutdated(start);
        Path store = Files.createFile(folder.path().resolve("store"));
        folder.noteCurrent(start.plus(Duration.ofDays(30)));

        folder.deleteIfOutdated(start.plus(Duration.ofDays(33)));
        assertThat(store).exists();

        folder.deleteIfOutdated(start.plus(Duration.ofDays(34)));
        assertThat(store).doesNotExist();
    }
}
