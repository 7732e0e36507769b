package io.sidekey.cli.dev;

import static io.sidekey.model.ErrorCode.SERVER_UNAVAILABLE;

import com.google.common.net.InetAddresses;
import io.sidekey.model.SidekeyException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Loopback ports for servers. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    /** Asks a server to pick a free port. */
    public static final int ANY = 0;

    // Below the range that systems give to outgoing connections, so that a port stays free during a restart.
    private static final int FIRST = 15_000;
    private static final int COUNT = 17_000;
    private static final AtomicInteger NEXT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(COUNT));

    private Ports() {}

    /** A port that is free now. Successive calls give different ports. */
    public static int free() {
        for (int attempt = 0; attempt < COUNT; attempt++) {
            int port = FIRST + Math.floorMod(NEXT.getAndIncrement(), COUNT);
            if (isFree(port)) {
                return port;
            }
        }
        throw new SidekeyException(
                SERVER_UNAVAILABLE, "No port can be opened on %s. Check that the interface is up.".formatted(LOOPBACK));
    }

    static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.bind(new InetSocketAddress(InetAddresses.forString(LOOPBACK), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    /** The port, or a free one for {@link #ANY}. A port that is taken is refused. */
    static int require(int port, String purpose) {
        if (port == ANY) {
            return free();
        }
        if (!isFree(port)) {
            throw new SidekeyException(
                    SERVER_UNAVAILABLE,
                    "Port %d is in use or not allowed. Stop what listens there, or choose another port for %s."
                            .formatted(port, purpose));
        }
        return port;
    }
}
