package io.sidekey.model.settings;

/**
 * The relay's load on its sources.
 *
 * @param rereadRowsPerSecond the most rows that a re-read takes from one source in a second
 */
public record RelaySettings(int rereadRowsPerSecond) {
    public static final RelaySettings DEFAULTS = new RelaySettings(50_000);
}
