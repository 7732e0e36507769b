package io.sidekey.sources;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SnapshotTest {
    @Test
    void aTransactionHasEndedUnlessItRunsOrIsLater() {
        Snapshot snapshot = Snapshot.parse("10:20:10,14");

        assertThat(snapshot.hasEnded(12)).isTrue();
        assertThat(snapshot.hasEnded(14)).isFalse();
        assertThat(snapshot.hasEnded(20)).isFalse();
        assertThat(snapshot.hasEndedAllUpTo(9)).isTrue();
        assertThat(snapshot.hasEndedAllUpTo(12)).isFalse();
    }

    @Test
    void idsWrapAround() {
        Snapshot snapshot = Snapshot.parse("4294967301:4294967301:");

        assertThat(snapshot.hasEndedAllUpTo((int) 4294967290L)).isTrue();
        assertThat(snapshot.hasEnded(4)).isTrue();
        assertThat(snapshot.hasEnded(5)).isFalse();
    }
}
