package io.sidekey.cli.config;

import com.google.errorprone.annotations.FormatMethod;
import io.sidekey.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * One value of the file. Reading it as a type that it does not have records a problem and gives nothing, so that the
 * reader can go on. These problems never quote the value, which may be a secret in the wrong place.
 *
 * @param path the keys that lead here, such as {@code http.port}; empty for the whole file
 * @param line the line of the value's key, or its own line in a list
 */
record Value(Node node, String path, int line, Variables variables, Problems problems) {
    static final Node NULL = new ScalarNode(Tag.NULL, "", ScalarStyle.PLAIN);

    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    /** A bare {@code !word} or {@code &word} is no null: it is likely a password that lacks its quotes. */
    static boolean isNull(Node node) {
        return node instanceof ScalarNode scalar
                && scalar.isPlain()
                && NULLS.contains(scalar.getValue())
                && !hasOwnTag(scalar)
                && !isBareAnchor(scalar);
    }

    private static boolean hasOwnTag(ScalarNode scalar) {
        return !scalar.getTag().getValue().startsWith(Tag.PREFIX) && !Tag.ENV_TAG.equals(scalar.getTag());
    }

    private static boolean isBareAnchor(ScalarNode scalar) {
        return scalar.isPlain()
                && scalar.getValue().isEmpty()
                && scalar.getAnchor().isPresent();
    }

    boolean isNull() {
        return isNull(node);
    }

    boolean isMapping() {
        return node instanceof MappingNode;
    }

    boolean isList() {
        return node instanceof SequenceNode;
    }

    /** Whether this is the given word in any letter case, and not a list that holds it. */
    boolean isWord(String word) {
        return node instanceof ScalarNode
                && !isNull()
                && text().filter(word::equalsIgnoreCase).isPresent();
    }

    /** How messages name this value. */
    String label() {
        return path.isEmpty() ? "the file" : "'" + path + "'";
    }

    @FormatMethod
    void refuse(String format, Object... arguments) {
        problems.add(line, format, arguments);
    }

    Value child(Node child, String childPath, int childLine) {
        return new Value(child, childPath, childLine, variables, problems);
    }

    /** The value of an environment variable, to be read like one of the file. */
    Optional<Value> variable(String name) {
        return variables
                .nonEmpty(name)
                .map(text -> new ScalarNode(Tag.STR, text.replace("${", "$${"), ScalarStyle.SINGLE_QUOTED))
                .map(scalar -> child(scalar, "$" + name, Problems.NO_LINE));
    }

    /** The items of a list. Any other value stands for a list of one, and null for a list of none. */
    List<Value> items() {
        if (node instanceof SequenceNode list) {
            return list.getValue().stream()
                    .map(item -> child(item, path, YamlDocument.line(item.getStartMark())))
                    .toList();
        }
        return isNull() ? List.of() : List.of(this);
    }

    /** Any scalar as typed, with its variables substituted: the password 007 keeps its zeros. */
    Optional<String> text() {
        if (!(node instanceof ScalarNode scalar)) {
            refuse("%s must be a single value, not a %s.", label(), isList() ? "list" : "mapping");
        } else if (isBareAnchor(scalar)) {
            refuse("%s starts with &, which YAML reads as an anchor. Put it in single quotes.", label());
        } else if (hasOwnTag(scalar)) {
            refuse("%s starts with !, which YAML reads as a tag. Put it in single quotes.", label());
        } else if (isNull()) {
            refuse("%s has no value.", label());
        } else {
            return variables.substitute(scalar.getValue(), line, problems);
        }
        return Optional.empty();
    }

    /** The text of every item, or nothing if one of them has none. */
    Optional<List<String>> texts() {
        List<Value> items = items();
        List<String> texts = new ArrayList<>();
        items.forEach(item -> item.text().ifPresent(texts::add));
        return texts.size() == items.size() ? Optional.of(texts) : Optional.empty();
    }

    /** @param expected completes the sentence "... must be", for text that the parser does not accept */
    <T> Optional<T> parse(Function<String, Optional<T>> parser, String expected) {
        return text().flatMap(text -> {
            Optional<T> parsed = parser.apply(text.strip());
            if (parsed.isEmpty()) {
                refuse("%s must be %s.", label(), expected);
            }
            return parsed;
        });
    }

    Optional<Integer> integer(int least, int most) {
        return parse(
                text -> Quantities.wholeNumber(text)
                        .filter(number -> number >= least && number <= most)
                        .map(Long::intValue),
                "a whole number from %d to %d".formatted(least, most));
    }

    Optional<Boolean> flag() {
        Map<String, Boolean> words = Map.of("true", true, "false", false);
        return parse(text -> Optional.ofNullable(words.get(text.toLowerCase(Locale.ROOT))), "true or false");
    }

    /** One of the lower-case words, which may be typed in any letter case. */
    Optional<String> oneOf(List<String> words) {
        return text().map(text -> text.strip().toLowerCase(Locale.ROOT)).filter(word -> {
            if (!words.contains(word)) {
                refuse("%s must be one of %s.%s", label(), String.join(", ", words), Names.suggestion(word, words));
            }
            return words.contains(word);
        });
    }
}
