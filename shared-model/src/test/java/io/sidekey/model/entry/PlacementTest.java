package io.sidekey.model.entry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sidekey.model.Indexes;
import io.sidekey.model.definition.Spread;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final int ROWS = 8000;

    @Test
    void similarKeysFillThePartitionsEvenly() throws RowFault {
        assertThat(load(Indexes.by("a text"), "{'a':'user#'}"))
                .hasSize(8)
                .allSatisfy(rows -> assertThat(rows).isBetween(850, 1150));
    }

    @Test
    void anIndexWithoutAPartitionKeyUsesEveryPartition() throws RowFault {
        assertThat(load(Indexes.by().sorted("a number"), "{'a':1}"))
                .hasSize(8)
                .allSatisfy(rows -> assertThat(rows).isBetween(850, 1150));
    }

    @Test
    void theLongestListedKeySetsTheSpread() throws RowFault {
        Indexes index = Indexes.by("a text ignore_case", "b number")
                .spread(new Spread(2, Map.of("Acme", 4, "[\"acme\", 1.0]", 100, "tiny", 1)));

        assertThat(load(index, "{'a':'other','b':1}")).hasSize(2);
        assertThat(load(index, "{'a':'tiny','b':1}")).hasSize(1);
        assertThat(load(index, "{'a':'ACME','b':2}")).hasSize(4);
        assertThat(load(index, "{'a':'acme','b':1}")).hasSize(8);
    }

    @Test
    void aSpreadRowStaysInItsPartitionWhenItsSortKeyChanges() throws RowFault {
        EntryMaker maker = new EntryMaker(
                Indexes.by("a text")
                        .sorted("n number")
                        .spread(new Spread(8, Map.of()))
                        .build(),
                8);

        for (int n = 1; n < 50; n++) {
            assertThat(partition(maker, 1, "{'a':'k','n':" + n + "}")).isEqualTo(partition(maker, 1, "{'a':'k'}"));
        }
    }

    @Test
    void aListedKeyMustSuitThePartitionKey() {
        Map.of("x", "is not a number", "[1,2,3]", "from 1 to 2 values", "[1,", "not a JSON array")
                .forEach((key, problem) -> assertThatThrownBy(() -> new Placement(
                                Indexes.by("a number", "b number")
                                        .spread(new Spread(1, Map.of(key, 2)))
                                        .build(),
                                8))
                        .hasMessageContainingAll(key, problem));
    }

    /** How many rows each partition gets, where # in the row stands for its id. */
    private static Collection<Integer> load(Indexes index, String row) throws RowFault {
        EntryMaker maker = new EntryMaker(index.build(), 8);
        Map<Integer, Integer> rows = new TreeMap<>();
        for (int id = 0; id < ROWS; id++) {
            rows.merge(partition(maker, id, row.replace("#", Integer.toString(id))), 1, Integer::sum);
        }
        return rows.values();
    }

    private static int partition(EntryMaker maker, int id, String row) throws RowFault {
        RowRef ref = new RowRef("shard0", Integer.toString(id));
        return maker.entries(ref, Row.parse(row.replace('\'', '"').getBytes(UTF_8)))
                .get(0)
                .partition();
    }
}
