package io.sidekey.cli.config;

import static io.sidekey.cli.config.Samples.parse;
import static io.sidekey.cli.config.Samples.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SyntaxTest {
    private static final String STRAY = "f:1: Expected 'key: value' in '%s'."
            + " Put a space after the colon, and quotes around a value with a comma.";

    static Stream<Arguments> brokenFiles() {
        return Stream.of(
                arguments("", "f:1: The file is empty. Add 'sources', 'entities' and 'indexes'."),
                arguments("---\n# nothing\n", "f:1: The file is empty. Add 'sources', 'entities' and 'indexes'."),
                arguments("namespace:", "f:1: 'namespace' has no value."),
                arguments(
                        "a:\u00a0b\nc: d",
                        "f:2: Not valid YAML. Line 1 has a no-break space, as copied text often does. Type a plain space."),
                arguments("```yaml\na: b", "f:1: Not valid YAML. This line is a Markdown fence. Remove it."),
                arguments("hunter2", "f:1: Expected keys with values in the file, as in 'key: value'."),
                arguments("http:\n\tport: 1\n", "f:2: Not valid YAML. This line has a tab. Indent with spaces."),
                arguments(
                        "kafka:\n  a: 'hunter2\n  b: c\n",
                        "f:2: Not valid YAML. A quote opens here and is never closed."),
                arguments(
                        "kafka:\n  a: \"hunter2\n  b: c\n",
                        "f:2: Not valid YAML. A quote opens here and is never closed."),
                arguments(
                        "a: \"hunter\\q2\"",
                        "f:1: Not valid YAML. Inside double quotes, a backslash starts an escape. Use single quotes."),
                arguments(
                        "a: *hunter2",
                        "f:1: Not valid YAML. A value that starts with * must name an anchor above it. If it is text, put it in single quotes."),
                arguments("a: b\nc:hunter2\nd: e\n", "f:2: Not valid YAML. A key needs a colon and a space after it."),
                arguments(
                        "a: {b: ${C}}",
                        "f:1: Not valid YAML. Inside { } or [ ], put quotes around a value with a ${VARIABLE}."),
                arguments(
                        "a: {b: c\nd: e\n",
                        "f:2: Not valid YAML. The { or [ on line 1 lacks a comma or is never closed."),
                arguments("a: b\n---\nc: d\n", "f:2: Not valid YAML. A second document starts here. Remove the '---'."),
                arguments(
                        "table: \"A\".\"B\"",
                        "f:1: Not valid YAML. Check the indentation, and put single quotes around a value that has punctuation or double quotes."),
                arguments(
                        "a: \0",
                        "f: The file holds the character U+0000, which YAML does not allow. Remove it, and save as UTF-8."),
                arguments(
                        "[".repeat(100_000),
                        "f: The file is nested too deeply, or a '<<' key merges a mapping into itself."),
                arguments("#".repeat(1_048_577), "f: The file is longer than 1048576 characters. Check --config."),
                arguments("http: {}\nhttp: {}", "f:2: Duplicate key 'http' in the file. The first is on line 1."),
                arguments(
                        "http:\n  <<: {bind: localhost}\n  port: 1\n  port: 2",
                        "f:4: Duplicate key 'port' in 'http'. The first is on line 3."),
                arguments(
                        "\"http\\e\\n\": 1", "f:1: Unknown key 'http\\u001b\\u000a' in the file. Did you mean 'http'?"),
                arguments("sources: {a: {password:hunter2}}", STRAY.formatted("sources.a")),
                arguments("sources: {a: {password: hun,ter2}}", STRAY.formatted("sources.a")),
                arguments("sources: {postgres://u:hunter2@h/d}", STRAY.formatted("sources")),
                arguments("kafka: {bootstrap.servers: a:1, x: hun,ter2}", STRAY.formatted("kafka")),
                arguments(
                        "sources:\n  a:\n    password: !hunter2\n",
                        "f:3: 'sources.a.password' starts with !, which YAML reads as a tag. Put it in single quotes."),
                arguments(
                        "sources:\n  a:\n    password: &hunter2\n",
                        "f:3: 'sources.a.password' starts with &, which YAML reads as an anchor. Put it in single quotes."),
                arguments(
                        "namespace: a${hunter2",
                        "f:1: Write a variable as ${NAME} or ${NAME:-default}. For the characters ${ write $${."),
                arguments(
                        "\nnamespace: ${NAME}",
                        "f:2: The environment variable NAME is not set. Set it, or write ${NAME:-default}."));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("brokenFiles")
    void namesTheCauseAndQuotesNoSecret(String text, String problem) {
        assertThat(problems(text)).containsExactly(problem);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void readsAFileWithAByteOrderMarkAndWindowsLineEnds(String charset, @TempDir Path folder) throws IOException {
        Path file = folder.resolve("sidekey.yaml");
        Files.writeString(file, "\uFEFFnamespace: shop\r\nhttp:\r\n  port: 1\r\n", Charset.forName(charset));

        Configuration configuration = Configuration.load(file, Map.of());

        assertThat(configuration.namespace()).isEqualTo("shop");
        assertThat(configuration.http().port()).isEqualTo(1);
    }

    @Test
    void countsWindowsLinesAfterAByteOrderMark() {
        assertThat(problems("\uFEFFnamespace: shop\r\n\r\nhtp:\r\n"))
                .containsExactly("f:3: Unknown key 'htp' in the file. Did you mean 'http'?");
    }

    @Test
    void namesTheWayOutForAFileThatCannotBeRead(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("sidekey.yaml");
        assertThat(problems(() -> Configuration.load(file, Map.of())))
                .containsExactly(
                        file + ": No such file. Name yours with --config, or run `sidekey dev` for an example.");
        assertThat(problems(() -> Configuration.load(folder, Map.of())))
                .containsExactly(
                        folder + ": Cannot read the file. Check that --config names a file that you may read.");
        Files.writeString(file, "namespace: café\n", StandardCharsets.ISO_8859_1);
        assertThat(problems(() -> Configuration.load(file, Map.of())))
                .containsExactly(file + ": The file is not UTF-8 text. Save it as UTF-8.");
    }

    @Test
    void mergesAnchorsAndLetsOwnKeysWin() {
        Configuration configuration = parse("""
                x-login: &login {user: app, password: one}
                sources:
                  a: {<<: *login, url: "postgres://a/d"}
                  b: {password: two, <<: *login, url: "postgres://b/d"}
                """);

        assertThat(configuration.sources().get(0).properties()).isEqualTo(Map.of("user", "app", "password", "one"));
        assertThat(configuration.sources().get(1).properties()).isEqualTo(Map.of("user", "app", "password", "two"));
    }

    @Test
    void substitutesVariablesAsTextAndOnlyOnce() {
        String secret = "a: b\n\\1 $0 ${SECRET} # }";
        Configuration configuration = parse("""
                kafka:
                  bootstrap.servers: ${HOST:-localhost}:${EMPTY:-9092}
                  secret: ${SECRET}
                  escaped: $${SECRET} $$ $SECRET
                  empty: "${EMPTY}"
                  # ${UNSET}
                """, Map.of("SECRET", secret, "EMPTY", ""));

        assertThat(configuration.kafka().properties())
                .isEqualTo(Map.of(
                        "bootstrap.servers",
                        "localhost:9092",
                        "secret",
                        secret,
                        "escaped",
                        "${SECRET} $$ $SECRET",
                        "empty",
                        ""));
    }
}
