package io.sidekey.model.query;

import io.sidekey.model.Excerpts;
import io.sidekey.model.Names;
import io.sidekey.model.definition.Operator;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Inside JSON any name may be a field, so a mistyped operator or option in a URL would just match nothing. */
final class Typos {
    // Written without '_', '-' and '$'.
    private static final Set<String> FOREIGN_OPERATORS = Set.of(
            "neq",
            "not",
            "nin",
            "notin",
            "ge",
            "le",
            "geq",
            "leq",
            "gteq",
            "lteq",
            "noteq",
            "equal",
            "equals",
            "notequals",
            "greaterthan",
            "lessthan",
            "between",
            "contains",
            "icontains",
            "includes",
            "like",
            "ilike",
            "regex",
            "beginswith",
            "startswith",
            "endswith",
            "isnull",
            "notnull",
            "notexists");

    private Typos() {}

    /** @param name a parameter with no operator, which the index does not declare as a field */
    static void refuse(String name) {
        int dot = name.lastIndexOf('.');
        String last = name.substring(dot + 1);
        if (dot >= 0 && resemblesOperator(last)) {
            throw new BadQuery("%s is no operator. Use one of %s. For a nested field of that name, write %s."
                    .formatted(
                            Excerpts.quote(last),
                            String.join(", ", Operator.wireNames()),
                            Excerpts.quote(name + ".eq=")));
        }
        List<String> options = QueryOptions.NAMES.stream()
                .filter(option -> Names.isNearMiss(name, option))
                .toList();
        if (!options.isEmpty()) {
            throw new BadQuery("%s is no option.%s For a field of that name, write %s."
                    .formatted(Excerpts.quote(name), Names.suggestion(name, options), Excerpts.quote(name + ".eq=")));
        }
    }

    // Ordinary names such as id, lat and en are one letter from a short operator, so there only a doubled one counts.
    private static boolean resemblesOperator(String segment) {
        String word = segment.toLowerCase(Locale.ROOT).replaceAll("[-_$]", "");
        String undoubled = word.replaceAll("(.)\\1", "$1");
        return FOREIGN_OPERATORS.contains(word)
                || Operator.named(undoubled).isPresent()
                || Names.isNearMiss(word, Operator.PREFIX.wireName())
                || Names.isNearMiss(word, Operator.EXISTS.wireName());
    }
}
