package io.sidekey.model.query;

import io.sidekey.model.Excerpts;
import io.sidekey.model.Limits;
import io.sidekey.model.definition.Condition;
import io.sidekey.model.definition.ConditionParser;
import io.sidekey.model.definition.FieldPath;
import io.sidekey.model.definition.Literal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers and checks the parts of a query, however it was spelled. */
final class QueryOptions {
    static final String WHERE = "where";
    static final String SOURCES = "sources";
    static final List<String> NAMES =
            List.of(WHERE, "limit", "cursor", "reverse", "count", "scan", SOURCES, "consistent", "timeout_ms", "fetch");
    private static final Pattern SMALL_NUMBER = Pattern.compile("[0-9]{1,9}");

    private final List<Condition> where = new ArrayList<>();
    private final Set<String> bareNames = new HashSet<>();
    private final List<String> sources = new ArrayList<>();
    private final Map<String, Literal> options = new HashMap<>();

    /** @param form as {@link ConditionParser} takes it */
    void addConditions(String field, Object form) {
        where.addAll(ConditionParser.parse(FieldPath.of(field.split("\\.", -1)), form, null));
        if (where.size() > Limits.QUERY_CONDITIONS) {
            throw new BadQuery("A query has at most %d conditions. Use 'in' for many values of one field."
                    .formatted(Limits.QUERY_CONDITIONS));
        }
    }

    void addBareName(String field) {
        bareNames.add(field);
    }

    void addSource(String name) {
        sources.add(name);
    }

    void set(String option, Literal value) {
        if (options.put(option, value) != null) {
            throw new BadQuery("The option '%s' is given twice. Give it once.".formatted(option));
        }
    }

    Query toQuery() {
        Query query = new Query(
                where,
                bareNames,
                number("limit", Query.DEFAULT_LIMIT, 1, Limits.PAGE_ENTRIES),
                text("cursor"),
                flag("reverse"),
                flag("count"),
                flag("scan"),
                sources,
                flag("consistent"),
                number("timeout_ms", Query.DEFAULT_TIMEOUT_MS, 0, Limits.TIMEOUT_MS),
                flag("fetch"));
        if (query.count() && (query.fetch() || query.cursor() != null)) {
            throw new BadQuery("'count' returns no entries, so it takes no '%s'. Remove one of the two."
                    .formatted(query.fetch() ? "fetch" : "cursor"));
        }
        return query;
    }

    private @Nullable String text(String option) {
        Literal value = options.get(option);
        return value == null ? null : value.text();
    }

    private int number(String option, int byDefault, int least, int most) {
        String text = text(option);
        if (text == null) {
            return byDefault;
        }
        int number = SMALL_NUMBER.matcher(text).matches() ? Integer.parseInt(text) : -1;
        if (number < least || number > most) {
            throw wrongValue(option, text, "a whole number from %d to %d".formatted(least, most));
        }
        return number;
    }

    private boolean flag(String option) {
        Literal value = options.getOrDefault(option, Literal.FALSE);
        boolean bare = value.kind() == Literal.Kind.UNTYPED && value.text().isEmpty();
        boolean on = bare || value.text().equalsIgnoreCase("true");
        if (value.kind() == Literal.Kind.TEXT || !(on || value.text().equalsIgnoreCase("false"))) {
            throw wrongValue(option, value.text(), "the boolean true or false");
        }
        return on;
    }

    private static BadQuery wrongValue(String option, String found, String wanted) {
        return new BadQuery("The option '%s' is %s, but must be %s.".formatted(option, Excerpts.quote(found), wanted));
    }
}
