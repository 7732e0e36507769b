package io.sidekey.sources;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeSet;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class OutboxFloorTest {
    @Property(seed = "11", tries = 300)
    void noPassMissesACommittedRow(@ForAll long seed) {
        Random random = new Random(seed);
        Database database = new Database();
        for (int step = 0; step < 300; step++) {
            List<Integer> open = List.copyOf(database.drawn.keySet());
            int action = random.nextInt(open.isEmpty() ? 2 : 5);
            switch (action) {
                case 0 -> database.draw(database.begin());
                case 1 -> database.pass();
                case 2 -> database.draw(open.get(random.nextInt(open.size())));
                default -> database.commit(open.get(random.nextInt(open.size())));
            }
        }
    }

    @Test
    void theFloorRisesPastATransactionThatStaysOpenAndReturnsForIt() {
        Database database = new Database();
        int slow = database.begin();
        database.draw(slow);
        long floor = 0;
        for (int i = 0; i < 100; i++) {
            int quick = database.begin();
            database.draw(quick);
            database.commit(quick);
            floor = database.pass();
        }
        assertThat(floor).isGreaterThan(95);

        database.commit(slow);
        assertThat(database.pass()).isLessThan(1);
    }

    /** Snapshots as PostgreSQL takes them: they list no transaction that is younger than the youngest that ended. */
    private static final class Database {
        final Map<Integer, List<Long>> drawn = new HashMap<>();
        final TreeSet<Long> committed = new TreeSet<>();
        final OutboxFloor floor = new OutboxFloor();
        int lastId;
        int youngestEnded;
        long sequence;

        int begin() {
            drawn.put(++lastId, new ArrayList<>());
            return lastId;
        }

        void draw(int transaction) {
            drawn.get(transaction).add(++sequence);
        }

        void commit(int transaction) {
            committed.addAll(drawn.remove(transaction));
            youngestEnded = Math.max(youngestEnded, transaction);
        }

        long pass() {
            Snapshot snapshot = new Snapshot(
                    youngestEnded + 1,
                    drawn.keySet().stream().filter(id -> id < youngestEnded).collect(Collectors.toSet()));
            long under = floor.under(snapshot);
            assertThat(committed).allMatch(row -> row > under);
            if (!committed.isEmpty()) {
                floor.passed(snapshot, committed.last());
                committed.clear();
                commit(begin());
            }
            return under;
        }
    }
}
