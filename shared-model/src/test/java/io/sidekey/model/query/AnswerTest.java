package io.sidekey.model.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.model.Indexes;
import io.sidekey.model.definition.Include;
import io.sidekey.model.entry.EntryMaker;
import io.sidekey.model.entry.Row;
import io.sidekey.model.entry.RowFault;
import io.sidekey.model.entry.RowRef;
import java.time.Instant;
import java.util.List;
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
    void rowsCanBeAddedAndEntriesDropped() throws RowFault {
        Indexes definition = Indexes.by("a text");
        Page page = MemoryIndex.of(definition, "{'a':'k'}", "{'a':'k'}", "{'a':'k'}")
                .page("a=k&limit=2");
        byte[] row = "{\"a\":\"k\"}".getBytes(UTF_8);
        Page fetched = page.withRows(entry -> entry.id().equals("1") ? row : null);

        assertThat(json(fetched))
                .startsWith("{\"entries\":[{\"id\":\"1\",")
                .contains("\"fields\":{},\"row\":{\"a\":\"k\"}}],\"cursor\":\"" + page.cursor());
        assertThat(fetched.entries().get(0).key())
                .isEqualTo(new EntryMaker(definition.build(), 4)
                        .entries(new RowRef("shard0", "1"), Row.parse(row))
                        .get(0)
                        .key());
    }

    @Test
    void partsKeepTheirBoundaries() {
        MemoryIndex index = MemoryIndex.of(
                Indexes.by("a text", "b text"), "{'a':'ab','b':'c'}", "{'a':'a','b':'bc'}", "{'a':'ab\\u0000','b':''}");

        assertThat(index.ids("a=ab&b=c")).containsExactly("0");
        assertThat(index.ids("scan=true")).containsExactly("1", "0", "2");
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
