package io.sidekey.cli.apply;

import io.sidekey.model.definition.FieldPath;
import io.sidekey.model.definition.IndexDefinition;
import io.sidekey.model.definition.KeyPart;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Spells out a definition with the defaults that were chosen for it. */
final class Wording {
    private Wording() {}

    static String of(IndexDefinition index) {
        List<String> clauses = new ArrayList<>();
        if (!index.partitionKey().isEmpty()) {
            clauses.add("by " + parts(index.partitionKey()));
        }
        if (!index.sortKey().isEmpty()) {
            clauses.add("sorted by " + parts(index.sortKey()));
        }
        if (index.include().wholeRow()) {
            clauses.add("including the whole row");
        } else if (!index.include().fields().isEmpty()) {
            clauses.add(index.include().fields().stream()
                    .map(FieldPath::name)
                    .collect(Collectors.joining(", ", "including ", "")));
        }
        return index.name() + ": " + String.join("; ", clauses);
    }

    private static String parts(List<KeyPart> parts) {
        return parts.stream()
                .map(part -> part.path().name() + " ("
                        + (part.labels().isEmpty() ? part.type().name().toLowerCase(Locale.ROOT) : "enum")
                        + (part.each() ? ", each" : "")
                        + (part.ignoreCase() ? ", ignore_case" : "")
                        + (part.descending() ? ", desc" : "")
                        + ")")
                .collect(Collectors.joining(", "));
    }
}
