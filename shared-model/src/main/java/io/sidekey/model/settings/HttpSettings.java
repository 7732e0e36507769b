package io.sidekey.model.settings;

import java.util.List;

/**
 * Where the projector listens.
 *
 * @param adminTokens if there are any, every request but the health checks must carry one
 */
public record HttpSettings(String bind, int port, List<String> adminTokens) {
    public static final HttpSettings DEFAULTS = new HttpSettings("127.0.0.1", 7700, List.of());

    public HttpSettings {
        adminTokens = List.copyOf(adminTokens);
    }

    @Override
    public String toString() {
        return bind + ":" + port;
    }
}
