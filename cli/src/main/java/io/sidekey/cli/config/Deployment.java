package io.sidekey.cli.config;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.sidekey.model.settings.HttpSettings;
import io.sidekey.model.settings.ProjectorSettings;
import io.sidekey.model.settings.RelaySettings;
import io.sidekey.model.settings.TopicSettings;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The settings that are neither connections nor definitions. */
record Deployment(
        String namespace, TopicSettings topics, HttpSettings http, ProjectorSettings projector, RelaySettings relay) {
    private static final String DEFAULT_NAMESPACE = "sidekey";
    // PostgreSQL allows 63 bytes for a slot's name, of which the namespace is only the start.
    private static final int NAMESPACE_CHARS = 32;
    static final int MOST_PARTITIONS = 1024;
    private static final int MOST_THREADS = 1024;
    static final int MOST_PORT = 65_535;
    private static final long LEAST_MEMORY = 16L << 20;

    static Deployment read(Mapping file) {
        return new Deployment(
                // An empty namespace is refused: the default could be that of another installation.
                Optional.ofNullable(file.entries().get("namespace"))
                        .flatMap(Deployment::namespace)
                        .orElse(DEFAULT_NAMESPACE),
                topics(Mapping.withKeys(file.at("topics"), "partitions", "replicas", "erase_within")),
                http(Mapping.withKeys(file.at("http"), "bind", "port", "admin_tokens")),
                projector(Mapping.withKeys(file.at("projector"), "threads", "memory")),
                relay(Mapping.withKeys(file.at("relay"), "reread_rows_per_second")));
    }

    private static Optional<String> namespace(Value value) {
        Optional<String> namespace = value.text();
        namespace.ifPresent(name -> Mapping.checkName(value, "namespace", name, NAMESPACE_CHARS));
        return namespace;
    }

    private static TopicSettings topics(Mapping topics) {
        return new TopicSettings(
                topics.get("partitions")
                        .flatMap(value -> value.integer(1, MOST_PARTITIONS))
                        .orElse(TopicSettings.DEFAULTS.partitions()),
                topics.get("replicas")
                        .flatMap(value -> value.integer(1, Short.MAX_VALUE))
                        .orElse(null),
                topics.get("erase_within")
                        .flatMap(Deployment::eraseWithin)
                        .orElse(TopicSettings.DEFAULTS.eraseWithin()));
    }

    private static Optional<Duration> eraseWithin(Value value) {
        return value.parse(
                text -> Quantities.duration(text).filter(duration -> duration.toSeconds() >= 1),
                "at least 1s, with a unit, such as 7d, 12h, 30m or 10s");
    }

    private static HttpSettings http(Mapping http) {
        int port = setting(http, "port")
                .flatMap(value -> value.integer(0, MOST_PORT))
                .orElse(HttpSettings.DEFAULTS.port());
        Optional<Value> bind = setting(http, "bind");
        String address = bind.flatMap(
                        value -> value.parse(Deployment::host, "a host name or an IP address, with no port"))
                .orElse(HttpSettings.DEFAULTS.bind());
        Optional<Value> tokens = setting(http, "admin_tokens");
        if (!isLoopback(address)
                && tokens.filter(value -> !value.items().isEmpty()).isEmpty()) {
            bind.ifPresent(value -> value.refuse(
                    "%s opens the indexes to other machines, so it needs a token."
                            + " Set 'http.admin_tokens' or SIDEKEY_HTTP_ADMIN_TOKENS.",
                    value.label()));
        }
        return new HttpSettings(address, port, tokens.map(Deployment::tokens).orElse(List.of()));
    }

    private static Optional<String> host(String text) {
        return Optional.of(text).filter(host -> InetAddresses.isInetAddress(host) || host.matches("[\\w.-]+"));
    }

    /** Asks no name server: any name but localhost may lead outside. */
    private static boolean isLoopback(String address) {
        return address.equalsIgnoreCase("localhost")
                || (InetAddresses.isInetAddress(address)
                        && InetAddresses.forString(address).isLoopbackAddress());
    }

    private static List<String> tokens(Value value) {
        return value.items().stream()
                .flatMap(item -> item
                        .parse(
                                Deployment::commaSeparatedTokens,
                                "tokens of visible ASCII characters, none of them empty")
                        .stream())
                .flatMap(List::stream)
                .toList();
    }

    private static Optional<List<String>> commaSeparatedTokens(String text) {
        return Optional.of(Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text))
                .filter(tokens -> !tokens.isEmpty() && tokens.stream().allMatch(token -> token.matches("\\p{Graph}+")));
    }

    private static ProjectorSettings projector(Mapping projector) {
        return new ProjectorSettings(
                setting(projector, "threads")
                        .flatMap(value -> value.integer(1, MOST_THREADS))
                        .orElse(ProjectorSettings.DEFAULTS.threads()),
                setting(projector, "memory")
                        .flatMap(value -> value.parse(
                                text -> Quantities.bytes(text).filter(bytes -> bytes >= LEAST_MEMORY),
                                "at least 16MiB, with a unit, such as 512MiB or 2GiB"))
                        .orElse(ProjectorSettings.DEFAULTS.memoryBytes()));
    }

    private static RelaySettings relay(Mapping relay) {
        return new RelaySettings(setting(relay, "reread_rows_per_second")
                .flatMap(value -> value.integer(1, Integer.MAX_VALUE))
                .orElse(RelaySettings.DEFAULTS.rereadRowsPerSecond()));
    }

    /** The environment wins over the file: SIDEKEY_HTTP_PORT over {@code http.port}. */
    private static Optional<Value> setting(Mapping section, String key) {
        String variable = "SIDEKEY_%s_%s".formatted(section.owner().path(), key).toUpperCase(Locale.ROOT);
        return section.owner().variable(variable).or(() -> section.get(key));
    }
}
