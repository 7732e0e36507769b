package io.sidekey.tests.differential;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A random query, and the SQL that answers it from a table of its index's entries. */
record Request(Index index, List<Filter> filters, Map<String, Object> options) {
    /** @param near an entry that the conditions are drawn around; missing if the index has none */
    static Request draw(Dice dice, Index index, JsonNode near) {
        List<Filter> filters = new ArrayList<>();
        Map<String, Object> options = new LinkedHashMap<>();
        boolean scan = dice.oneIn(4);
        int exactParts = scan ? dice.below(2) : index.partitionParts() + (dice.oneIn(3) ? dice.below(3) : 0);
        for (int i = 0; i < index.parts().size(); i++) {
            Index.Part part = index.parts().get(i);
            JsonNode value = scalar(dice, near.path("key").path(part.field().path()));
            if (i < exactParts) {
                String operator =
                        value == null && i >= index.partitionParts() ? "exists" : dice.pick(List.of("eq", "in"));
                filters.add(Filter.draw(dice, part.field(), part.kind(), operator, value));
            } else if (dice.oneIn(i == exactParts ? 2 : 6)) {
                addFilters(dice, part.field(), part.kind(), value, filters);
            }
        }
        dice.shuffled(index.included()).stream()
                .filter(field -> index.position(field) < 0)
                .limit(dice.pick(List.of(0, 0, 1, 1, 1, 2)))
                .forEach(field -> {
                    JsonNode value = index.include().equals("all")
                            ? near.path("fields").at("/" + field.path().replace('.', '/'))
                            : near.path("fields").path(field.path());
                    addFilters(dice, field, field.kindOutsideKeys(), scalar(dice, value), filters);
                });
        options.put("scan", scan);
        options.put("reverse", dice.oneIn(3));
        options.put("count", dice.oneIn(8));
        options.put("fetch", options.get("count").equals(false) && dice.oneIn(6));
        options.put("consistent", dice.oneIn(100));
        options.values().removeIf(Boolean.FALSE::equals);
        if (dice.oneIn(6)) {
            options.put("sources", dice.shuffled(List.of("shard0", "shard1")).subList(0, dice.oneIn(4) ? 2 : 1));
        }
        return new Request(index, filters, options);
    }

    /** Sometimes a lower bound comes with an upper one. */
    private static void addFilters(Dice dice, Field field, Kind kind, JsonNode near, List<Filter> filters) {
        String operator = Filter.drawOperator(dice, kind);
        filters.add(Filter.draw(dice, field, kind, operator, near));
        if (operator.startsWith("gt") && dice.oneIn(3)) {
            filters.add(Filter.draw(dice, field, kind, dice.pick(List.of("lt", "lte", "ne")), null));
        }
    }

    private static JsonNode scalar(Dice dice, JsonNode value) {
        JsonNode one = value.isArray() && !value.isEmpty() ? value.get(dice.below(value.size())) : value;
        return one.isValueNode() && !one.isNull() ? one : null;
    }

    Request with(String option, Object value) {
        Map<String, Object> more = new LinkedHashMap<>(options);
        more.put(option, value);
        return new Request(index, filters, more);
    }

    boolean has(String option) {
        return options.containsKey(option);
    }

    boolean needsBody() {
        return filters.stream().flatMap(filter -> filter.values().stream()).anyMatch(JsonNode::isNull);
    }

    String body() {
        return Oracle.json(with("where", Filter.where(filters)).options);
    }

    List<Map.Entry<String, String>> conditionParameters() {
        return filters.stream().flatMap(filter -> filter.parameters().stream()).toList();
    }

    List<Map.Entry<String, String>> optionParameters() {
        return options.entrySet().stream()
                .map(option -> Map.entry(
                        option.getKey(),
                        option.getValue() instanceof List<?> names
                                ? names.stream().map(String::valueOf).collect(joining(","))
                                : option.getValue().toString()))
                .toList();
    }

    /** SQL for the whole answer, one entry a row. */
    String sql() {
        List<String> conditions = new ArrayList<>(List.of("true"));
        for (Filter filter : filters) {
            int position = index.position(filter.field());
            conditions.add(position < 0 ? filter.sqlOnRow() : filter.sqlOn("k" + position));
        }
        if (options.get("sources") instanceof List<?> names) {
            conditions.add(names.stream().map("'%s'"::formatted).collect(joining(", ", "source IN (", ")")));
        }
        return "SELECT json_build_object('id', id, 'source', source, 'key', key, 'fields', fields%s) FROM %s WHERE %s ORDER BY %s"
                .formatted(has("fetch") ? ", 'row', doc" : "", index.name(), String.join(" AND ", conditions), order());
    }

    /** Listed partition keys merge in the order of the sort key. A scan follows the whole key. */
    private String order() {
        boolean reverse = has("reverse");
        List<String> parts = IntStream.range(0, index.parts().size())
                .mapToObj(i -> "k%d %s NULLS %s"
                        .formatted(
                                i,
                                index.parts().get(i).descending() ^ reverse ? "DESC" : "ASC",
                                reverse ? "FIRST" : "LAST"))
                .toList();
        boolean keysAreListed = index.parts().stream()
                .limit(index.partitionParts())
                .allMatch(part -> filters.stream()
                        .anyMatch(
                                filter -> filter.isEquality() && filter.field().equals(part.field())));
        int last = keysAreListed ? index.partitionParts() : 0;
        return Stream.of(
                        parts.subList(last, parts.size()),
                        reverse ? List.of("source DESC", "id DESC") : List.of("source", "id"),
                        parts.subList(0, last))
                .flatMap(List::stream)
                .collect(joining(", "));
    }
}
