package io.sidekey.tests.capture;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** A partitioned table, one of whose partitions has its columns in another order. */
abstract class PartitionCases extends Cases {
    @Test
    void writesStraightToAPartitionAndMovesBetweenPartitionsAreCaptured() throws Exception {
        writeWithNoReread("INSERT INTO items_low VALUES (1, 'a'), (2, 'b'); INSERT INTO items_high VALUES ('c', 150)");
        writeWithNoReread("UPDATE items SET id = id + 100 WHERE id < 100");
        writeWithNoReread("UPDATE items_high SET tag = 'd' WHERE id = 150");
        assertThat(pipeline.assertMirrors("items")).containsExactly("shard0/101=a", "shard0/102=b", "shard0/150=d");
    }

    @Test
    void truncatingOnePartitionOrTheParentRemovesThoseEntriesOnThatShard() {
        pipeline.deployment.onEveryShard("INSERT INTO items VALUES (1, 'a'), (101, 'b')");
        shard.execute("TRUNCATE items_high");
        assertThat(pipeline.assertMirrors("items")).hasSize(3);
        otherShard.execute("TRUNCATE items");
        assertThat(pipeline.assertMirrors("items")).containsExactly("shard0/1=a");
    }

    @Test
    void aPartitionCreatedAfterApplyIsCapturedAlsoWhenItIsTruncatedOrDropped() {
        shard.execute("""
                SET ROLE %s;
                CREATE TABLE items_late PARTITION OF items FOR VALUES FROM (200) TO (300);
                INSERT INTO items VALUES (1, 'a'), (201, 'b')""".formatted(pipeline.owner(shard)));
        assertThat(pipeline.assertMirrors("items")).hasSize(2);
        shard.execute("TRUNCATE items_late; INSERT INTO items VALUES (202, 'c')");
        assertThat(pipeline.assertMirrors("items")).containsExactly("shard0/1=a", "shard0/202=c");
        shard.execute("DROP TABLE items_late");
        assertThat(pipeline.assertMirrors("items")).containsExactly("shard0/1=a");
    }

    @Test
    void aPartitionThatComesAndGoesBetweenTwoLooksOfTheRelayLeavesNoEntries() {
        shard.execute("""
                SET ROLE %s;
                CREATE TABLE items_brief PARTITION OF items FOR VALUES FROM (300) TO (400);
                INSERT INTO items VALUES (1, 'a'), (301, 'b');
                DROP TABLE items_brief""".formatted(pipeline.owner(shard)));
        assertThat(pipeline.assertMirrors("items")).containsExactly("shard0/1=a");
    }
}
