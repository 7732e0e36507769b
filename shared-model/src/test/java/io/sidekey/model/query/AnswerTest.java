package io.sidekey.model.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.model.Indexes;
import io.sidekey.model.definition.Include;
import io.sidekey.model.entry.RowRef;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AnswerTest {
    @Test
    void showsStoredSpellingsUnderDottedNames() {
        MemoryIndex index = new MemoryIndex(
                Indexes.by("to.name text ignore_case").sorted("n number").including("genre", "gone"), 2);
        index.put(
                new RowRef("shard1", "[\"a\\b\",\n😀]"),
                "{'to':{'name':'Tom'},'n':1234567890123456789012345678901234567890.0,'genre':['x']}");

        assertThat(json(index.page("to.name=TOM"))).isEqualTo("""
                {"entries":[{"id":"[\\"a\\\\b\\",\\n😀]","source":"shard1",\
                "key":{"to.name":"Tom","n":1234567890123456789012345678901234567890.0},\
                "fields":{"genre":["x"],"gone":null}}],"cursor":null,"as_of":"2027-01-04T12:00:00.250Z"}""");
        assertThat(json(index.page("to.name=tom&count="))).isEqualTo("""
                {"count":1,"as_of":"2027-01-04T12:00:00.250Z"}""");
        assertThat(json(index.page("to.name=bo"))).startsWith("{\"entries\":[],\"cursor\":null,");
    }

    @Test
    void aWholeRowIsTheFields() {
        MemoryIndex index = MemoryIndex.of(Indexes.by("a text").including(Include.ALL), "{'a':'k','b':[1]}");

        assertThat(json(index.page("a=k"))).contains("\"fields\":{\"a\":\"k\",\"b\":[1]}}");
    }

    @Test
    void partsKeepTheirBoundaries() {
        MemoryIndex index = MemoryIndex.of(
                Indexes.by("a text", "b text"),
                "{'a':'ab','b':'c'}",
                "{'a':'a','b':'bc'}",
                "{'a':'ab\\u0000','b':''}",
                "{'a':'abc','b':''}");

        assertThat(index.ids("a=ab&b=c")).containsExactly("0");
        assertThat(index.ids("scan=true")).containsExactly("1", "0", "2", "3");
        assertThat(json(index.page("a.gt=ab&scan=true")))
                .containsSubsequence("{\"a\":\"ab\\u0000\",\"b\":\"\"}", "{\"a\":\"abc\",\"b\":\"\"}");
    }

    @Test
    void keysMergeInByteOrder() {
        MemoryIndex index = MemoryIndex.of(
                Indexes.by("a text").sorted("b text"), "{'a':'j','b':'😀'}", "{'a':'k','b':'＄'}", "{'a':'j','b':'z'}");

        assertThat(index.ids("a=j&a=k")).containsExactly("2", "1", "0");
    }

    @Test
    void equalNumbersAreOneKeyInOnePartition() {
        for (List<String> equal : List.of(List.of("-0.0", "0"), List.of("100.60", "100.6"), List.of("1e2", "100"))) {
            MemoryIndex index = new MemoryIndex(Indexes.by("n number"), 1024);
            equal.forEach(number -> index.put(new RowRef("shard0", number), "{'n':" + number + "}"));

            for (String number : equal) {
                assertThat(index.plan("n=" + number).partitions()).hasSize(1);
                assertThat(index.ids("n=" + number)).containsExactlyInAnyOrderElementsOf(equal);
            }
        }
    }

    @Test
    void closeNumbersStayApartAndKeepEveryDigit() {
        List<String> numbers = List.of("2", "2.000000000000000000000000003", "9".repeat(39) + "8", "9".repeat(40));
        MemoryIndex index = MemoryIndex.of(
                Indexes.by("n number"),
                numbers.stream().map("{'n':%s}"::formatted).toArray(String[]::new));

        for (String number : numbers) {
            assertThat(index.ids("n=" + number)).hasSize(1);
            assertThat(json(index.page("n=" + number))).contains("{\"n\":" + number + "}");
        }
    }

    @Test
    void aPrefixFindsItsMatchAndExtensionsOnlyInEitherOrder() {
        String[] rows = Stream.of("a", "aþ", "aÿ", "aÿÿ", "aĀ", "b")
                .map("{'t':'%s'}"::formatted)
                .toArray(String[]::new);
        MemoryIndex ascending = MemoryIndex.of(Indexes.by().sorted("t text"), rows);
        MemoryIndex descending = MemoryIndex.of(Indexes.by().sorted("t text desc"), rows);

        assertThat(ascending.ids("t.prefix=aÿ")).containsExactly("2", "3");
        assertThat(descending.ids("t.prefix=aÿ")).containsExactly("3", "2");
        assertThat(descending.ids("t.prefix=a")).containsExactly("4", "3", "2", "1", "0");
    }

    @Test
    void idsMergeInByteOrder() {
        MemoryIndex index = new MemoryIndex(Indexes.by().sorted("n number"), 8);
        List<String> ids = List.of("", "1", "10", "2", "＄", "😀");
        ids.forEach(id -> index.put(new RowRef("shard0", id), "{'n':1}"));

        assertThat(index.ids("")).isEqualTo(ids);
    }

    @Test
    void aSourceThatHasNotJoinedIsLeftOut() {
        MemoryIndex index = MemoryIndex.of(Indexes.by("a text"), "{'a':'k'}");
        index.put(new RowRef("loading", "7"), "{'a':'k'}");

        assertThat(index.ids("a=k")).containsExactly("0");
        assertThat(index.plan("a=k").sources()).isEqualTo(MemoryIndex.SOURCES);
        assertThat(index.plan("a=k&sources=shard1&sources=shard0,shard1").sources())
                .containsExactly("shard0", "shard1");
    }

    private static String json(Page page) {
        return new String(page.toJson(Instant.parse("2027-01-04T12:00:00.250999Z")), UTF_8);
    }
}
