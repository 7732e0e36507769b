package io.sidekey.cli.config;

import com.google.common.base.Splitter;
import io.sidekey.model.Excerpts;
import io.sidekey.model.definition.FieldPath;
import java.util.List;
import java.util.Optional;

/**
 * A field as typed.
 *
 * @param whole the text, if it was no list of segments: it may name a column, dots and all
 */
record DeclaredField(int line, FieldPath path, Optional<String> whole) {
    static DeclaredField dotted(int line, String text) {
        return new DeclaredField(line, new FieldPath(Splitter.on('.').splitToList(text)), Optional.of(text));
    }

    static Optional<DeclaredField> read(Value value) {
        if (!value.isList()) {
            return value.text().map(text -> dotted(value.line(), text));
        }
        if (value.items().isEmpty()) {
            value.refuse("%s has an empty list in place of a field.", value.label());
        }
        return value.texts()
                .filter(segments -> !segments.isEmpty())
                .map(segments -> new DeclaredField(value.line(), new FieldPath(segments), Optional.empty()));
    }

    /** The path, unless a dot was typed by mistake. */
    Optional<FieldPath> checkedPath(Problems problems) {
        List<String> segments = path.segments();
        if (whole.isPresent() && segments.contains("")) {
            problems.add(
                    line,
                    "The field %s has an empty segment. Remove the stray dot, or write a list of segments.",
                    Excerpts.quote(path.name()));
            return Optional.empty();
        }
        return Optional.of(path);
    }
}
