package io.sidekey.projector.build;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CommitPacerTest {
    private final CommitPacer pacer = new CommitPacer();

    @Test
    void aFreshRecordIsCommittedAtTheNextTickAndOnlyOnce() {
        pacer.processed(1_000);

        assertThat(pacer.shouldCommit(1_010)).isTrue();
        assertThat(pacer.shouldCommit(1_020)).isFalse();
    }

    @Test
    void aBacklogIsCommittedOnceItEnds() {
        pacer.processed(0);
        assertThat(pacer.shouldCommit(5_000)).isFalse();
        pacer.processed(1);
        assertThat(pacer.shouldCommit(5_010)).isFalse();

        assertThat(pacer.shouldCommit(5_020)).isTrue();
    }
}
