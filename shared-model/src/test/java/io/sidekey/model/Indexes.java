package io.sidekey.model;

import io.sidekey.model.definition.Condition;
import io.sidekey.model.definition.FieldPath;
import io.sidekey.model.definition.Include;
import io.sidekey.model.definition.IndexDefinition;
import io.sidekey.model.definition.KeyPart;
import io.sidekey.model.definition.KeyType;
import io.sidekey.model.definition.Spread;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Builds definitions from short descriptions. A part is a path, a type and flags: "year number desc". */
public final class Indexes {
    /** The labels of a part with the flag "enum". */
    public static final List<String> LABELS = List.of("low", "medium", "high", "extreme");

    private final List<KeyPart> partitionKey;
    private List<KeyPart> sortKey = List.of();
    private Include include = Include.KEYS;
    private final List<Condition> where = new ArrayList<>();
    private Spread spread = Spread.NONE;

    private Indexes(List<KeyPart> partitionKey) {
        this.partitionKey = partitionKey;
    }

    public static Indexes by(String... parts) {
        return new Indexes(Arrays.stream(parts).map(Indexes::part).toList());
    }

    public static KeyPart part(String description) {
        List<String> words = List.of(description.split(" "));
        return new KeyPart(
                path(words.get(0)),
                KeyType.valueOf(words.get(1).toUpperCase(Locale.ROOT)),
                words.contains("desc"),
                words.contains("each"),
                words.contains("ignore_case"),
                words.contains("enum") ? LABELS : List.of());
    }

    public static FieldPath path(String dotted) {
        return FieldPath.of(dotted.split("\\."));
    }

    public Indexes sorted(String... parts) {
        sortKey = Arrays.stream(parts).map(Indexes::part).toList();
        return this;
    }

    public Indexes including(String... fields) {
        return including(
                new Include(false, Arrays.stream(fields).map(Indexes::path).toList()));
    }

    public Indexes including(Include included) {
        include = included;
        return this;
    }

    public Indexes where(List<Condition> conditions) {
        where.addAll(conditions);
        return this;
    }

    public Indexes spread(Spread widths) {
        spread = widths;
        return this;
    }

    public IndexDefinition build() {
        return new IndexDefinition("things", partitionKey, sortKey, include, where, spread);
    }
}
