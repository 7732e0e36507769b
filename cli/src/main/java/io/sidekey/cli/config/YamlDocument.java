package io.sidekey.cli.config;

import java.io.IOException;
import java.io.Reader;
import java.nio.CharBuffer;
import java.util.Optional;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Turns text into YAML nodes. The parser's own messages quote the text, secrets included, so none is passed on. */
final class YamlDocument {
    private static final int MAX_CHARS = 1 << 20;
    private static final char NO_BREAK_SPACE = '\u00a0';
    private static final Pattern BARE_VARIABLE_IN_BRACES = Pattern.compile("[\\[{][^\"']*\\$\\{");

    private YamlDocument() {}

    /** Stops just past the limit, so that a huge file named by mistake is refused quickly. */
    static String read(Reader reader) throws IOException {
        CharBuffer text = CharBuffer.allocate(MAX_CHARS + 1);
        int count = 0;
        while (count >= 0 && text.hasRemaining()) {
            count = reader.read(text);
        }
        return text.flip().toString();
    }

    /** Throws at once, since nothing after a syntax error can be trusted. */
    static Node compose(String text, Problems problems) {
        if (text.length() > MAX_CHARS) {
            problems.add(Problems.NO_LINE, "The file is longer than %d characters. Check --config.", MAX_CHARS);
            throw problems.failure();
        }
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new CoreSchema())
                // Aliases are never expanded, so any number of them is cheap.
                .setMaxAliasesForCollections(Integer.MAX_VALUE)
                .setAllowNonScalarKeys(true)
                .build();
        try {
            Optional<Node> root = new Compose(settings).composeString(text);
            if (root.isPresent() && !Value.isNull(root.get())) {
                return root.get();
            }
            problems.add(1, "The file is empty. Add 'sources', 'entities' and 'indexes'.");
        } catch (MarkedYamlEngineException e) {
            describe(e, text, problems);
        } catch (ReaderException e) {
            problems.add(
                    Problems.NO_LINE,
                    "The file holds the character U+%04X, which YAML does not allow. Remove it, and save as UTF-8.",
                    e.getCodePoint());
        } catch (YamlEngineException e) {
            problems.add(Problems.NO_LINE, "The file is not valid YAML. Check its anchors and '<<' keys.");
        } catch (StackOverflowError e) {
            problems.add(
                    Problems.NO_LINE, "The file is nested too deeply, or a '<<' key merges a mapping into itself.");
        }
        throw problems.failure();
    }

    static int line(Optional<Mark> mark) {
        return mark.map(found -> found.getLine() + 1).orElse(Problems.NO_LINE);
    }

    private static void describe(MarkedYamlEngineException error, String text, Problems problems) {
        String context = String.valueOf(error.getContext());
        // The parser notices an open quote or a missing colon only further down.
        boolean noticedLate = context.contains("a quoted scalar") || context.contains("simple key");
        int line = line(noticedLate ? error.getContextMark() : error.getProblemMark());
        problems.add(line, "Not valid YAML. %s", advice(error, line, text));
    }

    private static String textOf(int line, String text) {
        return text.lines().skip(Math.max(0, line - 1)).findFirst().orElse("");
    }

    private static String advice(MarkedYamlEngineException error, int line, String text) {
        String lineText = textOf(line, text);
        String context = String.valueOf(error.getContext());
        String problem = String.valueOf(error.getProblem());
        if (problem.contains("(TAB)") || lineText.startsWith("\t")) {
            return "This line has a tab. Indent with spaces.";
        }
        // After a colon it joins key and value into text, which fails only on the next line.
        for (int near = Math.max(1, line - 1); near <= line; near++) {
            if (textOf(near, text).indexOf(NO_BREAK_SPACE) >= 0) {
                return "Line %d has a no-break space, as copied text often does. Type a plain space.".formatted(near);
            }
        }
        if (lineText.startsWith("```")) {
            return "This line is a Markdown fence. Remove it.";
        }
        if (problem.contains("undefined alias")) {
            return "A value that starts with * must name an anchor above it. If it is text, put it in single quotes.";
        }
        if (problem.contains("another document")) {
            return "A second document starts here. Remove the '---'.";
        }
        if (context.contains("double-quoted")) {
            return "Inside double quotes, a backslash starts an escape. Use single quotes.";
        }
        if (context.contains("a quoted scalar")) {
            return "A quote opens here and is never closed.";
        }
        if (context.contains("simple key")) {
            return "A key needs a colon and a space after it.";
        }
        if (BARE_VARIABLE_IN_BRACES.matcher(lineText).find()) {
            return "Inside { } or [ ], put quotes around a value with a ${VARIABLE}.";
        }
        if (context.contains("a flow")) {
            return "The { or [ on line %d lacks a comma or is never closed.".formatted(line(error.getContextMark()));
        }
        return "Check the indentation, and put single quotes around a value that has punctuation or double quotes.";
    }
}
