package io.sidekey.cli.dev;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** The ports that a data folder's servers last had, so that URLs stay good across restarts. */
final class SavedPorts {
    private final Path file;
    private final Map<String, String> ports;

    SavedPorts(Path data) throws IOException {
        file = data.resolve("ports.properties");
        ports = new HashMap<>(PrivateFiles.readProperties(file));
    }

    /**
     * The port asked for, which must be free; or else the last one, unless something has taken it since; or else the
     * usual one, which must be free.
     */
    int choose(String server, @Nullable Integer asked, int usual, String purpose) throws IOException {
        int port = Ports.require(asked == null ? lastIfFree(server).orElse(usual) : asked, purpose);
        ports.put(server, String.valueOf(port));
        PrivateFiles.writeProperties(file, ports);
        return port;
    }

    private OptionalInt lastIfFree(String server) {
        String last = ports.get(server);
        return last != null && Ports.isFree(Integer.parseInt(last))
                ? OptionalInt.of(Integer.parseInt(last))
                : OptionalInt.empty();
    }
}
