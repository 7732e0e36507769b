package io.sidekey.model.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.model.Indexes;
import io.sidekey.model.definition.Include;
import io.sidekey.model.definition.Operator;
import io.sidekey.model.definition.Spread;
import io.sidekey.model.entry.RowRef;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Draws an index, rows and queries, and compares every page with filtering and sorting a list. */
class QueryOracleTest {
    private static final Pattern ENTRY_HEAD = Pattern.compile("\\{\"id\".*?}");

    /** A row, or one of its entries, for which an array in the key is down to one element. Null is left out. */
    private record Line(RowRef ref, Map<OracleField, List<String>> values) {
        String value(OracleField field) {
            return values.containsKey(field) ? values.get(field).get(0) : null;
        }
    }

    private Random random;
    private List<OracleField> key;
    private List<OracleField> descending;
    private int partitionParts;

    @Property(seed = "5", tries = 300)
    void everyPageAgreesWithTheOracle(@ForAll Random drawn) {
        random = drawn;
        List<OracleField> fields = new ArrayList<>(OracleField.ALL);
        Collections.shuffle(fields, random);
        partitionParts = random.nextInt(3);
        key = fields.subList(0, partitionParts + random.nextInt(partitionParts == 0 ? 1 : 0, 4));
        descending = key.stream().filter(field -> random.nextBoolean()).toList();
        MemoryIndex index = new MemoryIndex(drawIndex(), random.nextInt(1, 6));
        List<Line> entries = new ArrayList<>();
        for (int row = 0; row < 150; row++) {
            Line line = drawRow(new RowRef(MemoryIndex.SOURCES.get(row % 3), Integer.toString(row / 3)));
            index.put(line.ref(), json(line));
            entries.addAll(entriesOf(line));
        }
        for (int query = 0; query < 12; query++) {
            checkQuery(index, entries);
        }
    }

    private Indexes drawIndex() {
        String[] parts = key.stream()
                .map(field -> field.description() + (descending.contains(field) ? " desc" : ""))
                .toArray(String[]::new);
        Include include = new Include(
                random.nextBoolean(),
                OracleField.ALL.stream()
                        .map(field -> Indexes.path(field.name()))
                        .toList());
        return Indexes.by(Arrays.copyOf(parts, partitionParts))
                .sorted(Arrays.copyOfRange(parts, partitionParts, parts.length))
                .including(include.typedBy(
                        OracleField.ALL.stream().map(OracleField::column).toList()))
                .spread(new Spread(
                        random.nextInt(1, 4),
                        partitionParts == 0 ? Map.of() : Map.of(key.get(0).draw(random), random.nextInt(1, 8))));
    }

    private Line drawRow(RowRef ref) {
        Map<OracleField, List<String>> values = new HashMap<>();
        for (OracleField field : OracleField.ALL) {
            if (random.nextInt(7) > 0) {
                int count = field.isArray() ? random.nextInt(4) : 1;
                values.put(
                        field,
                        Stream.generate(() -> field.draw(random)).limit(count).toList());
            }
        }
        return new Line(ref, values);
    }

    private static String json(Line row) {
        return OracleField.ALL.stream()
                .filter(row.values()::containsKey)
                .map(field -> "'%s':%s"
                        .formatted(
                                field.name(),
                                field.isArray()
                                        ? row.values().get(field).stream()
                                                .map(field::json)
                                                .toList()
                                        : field.json(row.value(field))))
                .collect(joining(",", "{", "}"));
    }

    private List<Line> entriesOf(Line row) {
        if (!row.values().keySet().containsAll(key.subList(0, partitionParts))) {
            return List.of();
        }
        for (OracleField field : key) {
            if (field.isArray() && row.values().containsKey(field)) {
                return row.values().get(field).stream()
                        .distinct()
                        .map(element -> {
                            Map<OracleField, List<String>> values = new HashMap<>(row.values());
                            values.put(field, List.of(element));
                            return new Line(row.ref(), values);
                        })
                        .toList();
            }
        }
        return List.of(row);
    }

    private void checkQuery(MemoryIndex index, List<Line> entries) {
        boolean scan = random.nextInt(4) == 0;
        boolean reverse = random.nextBoolean();
        int limit = random.nextInt(1, 12);
        List<OracleCondition> where = drawConditions(scan);
        List<String> sources = MemoryIndex.SOURCES.subList(random.nextInt(3) == 0 ? 1 : 0, 3);
        Comparator<Line> order = order(where);
        List<String> expected = entries.stream()
                .filter(entry -> sources.contains(entry.ref().source()))
                .filter(entry -> where.stream()
                        .allMatch(condition -> condition.holds(entry.values().get(condition.field()))))
                .sorted(reverse ? order.reversed() : order)
                .map(this::head)
                .toList();

        String get = where.stream().map(OracleCondition::parameters).collect(joining("&"))
                + "&scan=%s&reverse=%s&limit=%d&sources=%s".formatted(scan, reverse, limit, String.join(",", sources));
        String post = "{'where':{%s},'scan':%s,'reverse':%s,'limit':%d,'sources':['%s']}"
                .formatted(jsonMembers(where), scan, reverse, limit, String.join("','", sources));
        List<Page> pages = index.pages(random.nextBoolean() ? get : post);

        assertThat(pages.stream()
                        .flatMap(
                                page -> ENTRY_HEAD.matcher(text(page)).results().map(MatchResult::group)))
                .as(post)
                .containsExactlyElementsOf(expected);
        assertThat(pages).as(post).hasSize(Math.max(1, (expected.size() + limit - 1) / limit));
        assertThat(text(index.page(get + "&count=true"))).as(post).startsWith("{\"count\":" + expected.size() + ",");
    }

    private List<OracleCondition> drawConditions(boolean scan) {
        List<OracleCondition> where = new ArrayList<>();
        int equalities = scan ? random.nextInt(partitionParts + 1) : random.nextInt(partitionParts, key.size() + 1);
        for (OracleField field : key.subList(0, equalities)) {
            where.add(OracleCondition.draw(field, true, random));
        }
        for (int extra = random.nextInt(3); extra > 0; extra--) {
            List<OracleField> fields = random.nextBoolean() ? key : OracleField.ALL;
            OracleCondition condition = OracleCondition.draw(fields.get(random.nextInt(fields.size())), false, random);
            if (where.stream()
                    .noneMatch(other -> other.field().equals(condition.field())
                            && (other.operator() == condition.operator()
                                    || (isEquality(other) && isEquality(condition))))) {
                where.add(condition);
            }
        }
        return where;
    }

    private static boolean isEquality(OracleCondition condition) {
        return condition.operator() == Operator.EQ || condition.operator() == Operator.IN;
    }

    private Comparator<Line> order(List<OracleCondition> where) {
        List<OracleField> partitionKey = key.subList(0, partitionParts);
        boolean keyed = where.stream()
                .filter(QueryOracleTest::isEquality)
                .map(OracleCondition::field)
                .toList()
                .containsAll(partitionKey);
        return by(keyed ? key.subList(partitionParts, key.size()) : key)
                .thenComparing(line -> line.ref().source())
                .thenComparing(line -> line.ref().id())
                .thenComparing(by(partitionKey));
    }

    private Comparator<Line> by(List<OracleField> fields) {
        Comparator<Line> order = (unusedLeft, unusedRight) -> 0;
        for (OracleField field : fields) {
            order = order.thenComparing(
                    line -> line.value(field),
                    Comparator.nullsLast(
                            descending.contains(field) ? field.order().reversed() : field.order()));
        }
        return order;
    }

    private String head(Line entry) {
        String parts = key.stream()
                .map(field -> "'" + field.name() + "':" + field.json(entry.value(field)))
                .collect(joining(","));
        return "{'id':'%s','source':'%s','key':{%s}"
                .formatted(entry.ref().id(), entry.ref().source(), parts)
                .replace('\'', '"');
    }

    private static String jsonMembers(List<OracleCondition> where) {
        return where.stream().collect(groupingBy(condition -> condition.field().name())).entrySet().stream()
                .map(field -> field.getValue().stream()
                        .map(OracleCondition::jsonMember)
                        .collect(joining(",", "'" + field.getKey() + "':{", "}")))
                .collect(joining(","));
    }

    private static String text(Page page) {
        return new String(page.toJson(Instant.EPOCH), UTF_8);
    }
}
