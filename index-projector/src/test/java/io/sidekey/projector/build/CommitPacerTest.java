package io.sidekey.projector.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class CommitPacerTest {
    private final CommitPacer pacer = new CommitPacer();

    @Test
    void aFreshRecordIsCommittedOnceNoMoreFollow() {
        pacer.processed(1_000, 1_005);

        assertThat(pacer.shouldCommit(1_005)).isFalse();
        assertThat(pacer.shouldCommit(1_009)).isTrue();
        assertThat(pacer.shouldCommit(1_013)).isFalse();
    }

    @Test
    void slowCommitsLeaveRoomForWholeBatches() {
        List<Integer> batches = new ArrayList<>();
        int records = 0;
        for (long now = 0; batches.size() < 3; now++) {
            pacer.processed(now, now);
            records++;
            if (pacer.shouldCommit(now)) {
                batches.add(records);
                records = 0;
                now += 100;
            }
        }

        assertThat(batches).containsExactly(21, 21, 21);
    }

    @Test
    void aBacklogIsCommittedOnceItEnds() {
        pacer.processed(0, 5_000);
        pacer.processed(1, 5_050);

        assertThat(pacer.shouldCommit(5_060)).isFalse();
        assertThat(pacer.shouldCommit(5_150)).isTrue();
    }
}
