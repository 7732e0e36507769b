package io.sidekey.model.settings;

/**
 * The projector's share of its machine.
 *
 * @param threads stream threads for each build
 * @param memoryBytes RocksDB's cache and write buffers, for all builds together
 */
public record ProjectorSettings(int threads, long memoryBytes) {
    public static final ProjectorSettings DEFAULTS =
            new ProjectorSettings(Math.min(4, Runtime.getRuntime().availableProcessors()), 512L << 20);
}
