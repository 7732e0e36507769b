package io.sidekey.cli.config;

import static io.sidekey.cli.config.Samples.parse;
import static io.sidekey.cli.config.Samples.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.sidekey.model.settings.KafkaSettings;
import io.sidekey.model.settings.SourceSettings;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.Driver;

class ConnectionsTest {
    private static final String FORM = " Write postgresql://user:password@host:5432/database,"
            + " and percent-encode any / ? @ or % inside a part.";

    static Stream<Arguments> urls() {
        return Stream.of(
                arguments("postgresql://app@DB_0/shop", "db_0:5432/shop", Map.of("user", "app")),
                arguments("postgres://a%40b:p%2F+@:#?@h:1/d", "h:1/d", Map.of("user", "a@b", "password", "p/+@:#?")),
                arguments("postgres://app@[::1]", "[::1]:5432/app", Map.of("user", "app")),
                arguments("postgresql:///d", "localhost:5432/d", Map.of()),
                arguments("postgresql://?host=h&port=2&dbname=d", "h:2/d", Map.of()),
                arguments(
                        "jdbc:postgresql://h/d?user=app&password=a+b%26&ssl",
                        "h:5432/d", Map.of("user", "app", "password", "a b&", "ssl", "")),
                arguments(
                        "postgres://a,b:2/d?sslmode=verify-full&connect_timeout=3&target_session_attrs=read-write",
                        "a:5432,b:2/d",
                        Map.of("sslmode", "verify-full", "connectTimeout", "3", "targetServerType", "primary")));
    }

    @ParameterizedTest
    @MethodSource("urls")
    void turnsAUrlIntoAnAddressAndProperties(String url, String address, Map<String, String> properties) {
        assertThat(withUrl(url).sources())
                .containsExactly(new SourceSettings("a", "jdbc:postgresql://" + address, properties));
    }

    @Test
    void keepsAnOddDatabaseNameForTheDriver() {
        String jdbcUrl =
                withUrl("postgres://h/my%20caf%C3%A9+%3F").sources().get(0).jdbcUrl();

        assertThat(Driver.parseURL(jdbcUrl, null).getProperty("PGDBNAME")).isEqualTo("my café+?");
    }

    static Stream<Arguments> badUrls() {
        return Stream.of(
                arguments("mysql://u:hunter2@h/d", "is not a PostgreSQL URL." + FORM),
                arguments("postgres://u:12/hunter2@h", "is not a PostgreSQL URL." + FORM),
                arguments("postgres://u:hunter2/d", "has no valid host and port." + FORM),
                arguments("postgres://h", "names no database." + FORM),
                arguments("postgres://h:0/d", "needs a port from 1 to 65535."),
                arguments(
                        "postgres://u:hunter%@h/d",
                        "has a % that starts no escape. Write it as %25, or move the password to 'password'."),
                arguments(
                        "postgres://h/d?sslmod=require",
                        "has a parameter that the driver does not know. Did you mean 'sslmode'?"),
                arguments(
                        "postgres:///d?host=/run",
                        "names a Unix socket, which the driver cannot use. Name a host, such as localhost."));
    }

    @ParameterizedTest
    @MethodSource("badUrls")
    void refusesAUrlWithoutQuotingIt(String url, String reason) {
        assertThat(problems(() -> withUrl(url))).containsExactly("f:3: The URL of source 'a' " + reason);
    }

    @Test
    void letsTheKeysWinOverTheUrlAndKeepsThemAsTyped() {
        assertThat(parse("sources: {a: {url: 'postgres://u:p@h/d', user: v, password: 007}}")
                        .sources()
                        .get(0)
                        .properties())
                .isEqualTo(Map.of("user", "v", "password", "007"));
    }

    @Test
    void refusesTwoSpellingsOfOneDatabase() {
        assertThat(problems("""
                sources:
                  a: {url: "postgres://u:hunter2@H/d"}
                  b: {url: "jdbc:postgresql://h:5432/d"}
                """))
                .containsExactly("f:3: Sources 'a' and 'b' are the same database. Give each its own, or remove one.");
    }

    @Test
    void passesKafkaPropertiesOnAsText() {
        assertThat(parse("kafka: {bootstrap.servers: [a:1, b:2], linger.ms: 5, x: true}")
                        .kafka())
                .isEqualTo(new KafkaSettings(
                        "sidekey", Map.of("bootstrap.servers", "a:1,b:2", "linger.ms", "5", "x", "true")));
    }

    @Test
    void needsBootstrapServersAndFlatProperties() {
        assertThat(problems("kafka:\n  sasl: {password: hunter2}\n"))
                .containsExactly(
                        "f:1: 'kafka' needs 'bootstrap.servers', such as localhost:9092.",
                        "f:2: 'kafka.sasl' must be a single value, not a mapping.");
    }

    @Test
    void namesBothWaysOutForAbsentServers() {
        Configuration configuration = parse("sources:\n  b:\n  c: {url: 'postgres://c/d'}\n  a: {}\n");

        assertThat(configuration.hasKafka()).isFalse();
        assertThat(configuration.sourceNames()).containsExactly("b", "c", "a");
        assertThat(configuration.sourcesWithoutUrl()).containsExactly("b", "a");
        assertThat(problems(configuration::kafka))
                .containsExactly(
                        "f:1: The file has no 'kafka'. Add it with 'bootstrap.servers', or run `sidekey dev` in this folder for an embedded Kafka.");
        String wayOut = " has no 'url'. Add it, or run `sidekey dev` in this folder for an embedded PostgreSQL.";
        assertThat(problems(configuration::sources))
                .containsExactly("f:2: Source 'b'" + wayOut, "f:4: Source 'a'" + wayOut);
    }

    @Test
    void fillsInOnlyWhatIsAbsent() {
        Configuration configuration = parse("sources: {a: {}, b: {url: 'postgres://own/d'}}")
                .withServers(
                        "first:1", Map.of("a", "postgres://dev/a", "b", "postgres://dev/b", "c", "postgres://dev/c"))
                .withServers("second:1", Map.of());

        assertThat(configuration.kafka().properties()).isEqualTo(Map.of("bootstrap.servers", "first:1"));
        assertThat(configuration.sources())
                .extracting(SourceSettings::jdbcUrl)
                .containsExactly("jdbc:postgresql://dev:5432/a", "jdbc:postgresql://own:5432/d");
    }

    private static Configuration withUrl(String url) {
        return parse("sources:\n  a:\n    url: ${URL}\n", Map.of("URL", url));
    }
}
