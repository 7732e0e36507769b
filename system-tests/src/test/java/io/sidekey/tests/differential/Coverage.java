package io.sidekey.tests.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What the queries that found something have used, so that a draw cannot pass by testing little. */
final class Coverage {
    private final Set<String> seen = new TreeSet<>();
    private int queries;
    private int nonEmpty;

    void add(Request request, Transport transport, int entries, int pages) {
        queries++;
        if (entries == 0) {
            return;
        }
        nonEmpty++;
        Index index = request.index();
        seen.addAll(request.options().keySet());
        seen.addAll(List.of(
                transport.name(),
                index.entity().word,
                "include " + index.include(),
                index.where().isEmpty() ? "dense" : "sparse",
                index.spread() == null ? "unspread" : index.spread() instanceof Integer ? "spread" : "spread by key",
                "partition key of " + index.partitionParts(),
                "sort key of " + (index.parts().size() - index.partitionParts()),
                pages > 1 ? "cursor" : "one page"));
        for (Index.Part part : index.parts()) {
            seen.add(part.kind() + (part.descending() ? " desc" : " asc"));
            seen.add((part.field().array() == null ? "single" : "each")
                    + (part.field().path().contains(".") ? " dotted" : " plain"));
        }
        for (Filter filter : request.filters()) {
            String place = index.position(filter.field()) < 0 ? " on a field" : " on a key";
            seen.addAll(
                    List.of(filter.operator() + place, filter.kind() + place, filter.kind() + " " + filter.operator()));
        }
    }

    void assertComplete() {
        List<String> wanted = new ArrayList<>(List.of("""
                scan,reverse,count,fetch,consistent,sources,limit,cursor,GET,POST,COMMAND,thing,note,include keys,\
                include some,include all,dense,sparse,unspread,spread,spread by key,single plain,single dotted,\
                each plain,each dotted""".split(",")));
        for (int parts = 0; parts <= 4; parts++) {
            wanted.addAll(List.of("partition key of " + parts, "sort key of " + parts));
        }
        for (String operator : Filter.OPERATORS) {
            wanted.addAll(List.of(operator + " on a key", operator + " on a field"));
        }
        for (Kind kind : Kind.values()) {
            wanted.addAll(List.of(kind + " asc", kind + " desc", kind + " on a key", kind + " on a field"));
            Filter.OPERATORS.stream()
                    .filter(operator -> kind.hasPrefixes() || !operator.equals("prefix"))
                    .forEach(operator -> wanted.add(kind + " " + operator));
        }
        wanted.removeAll(seen);
        assertThat(wanted).as("what no query with a match used").isEmpty();
        assertThat(nonEmpty).as("queries with a match, of %d", queries).isGreaterThan(queries / 2);
    }
}
