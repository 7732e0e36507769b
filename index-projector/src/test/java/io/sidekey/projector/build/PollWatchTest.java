package io.sidekey.projector.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class PollWatchTest {
    private static final TopicPartition FIRST = new TopicPartition("changes", 0);
    private static final TopicPartition SECOND = new TopicPartition("changes", 1);
    private static final TopicPartition ENTRIES = new TopicPartition("entries", 2);

    @Test
    void aPollEndsWithTheLastChangeOfItsLastPartition() {
        poll(Map.of(FIRST, records(2), SECOND, records(1), ENTRIES, records(3)));

        assertThat(PollWatch.endsPoll(0, 0)).isFalse();
        assertThat(PollWatch.endsPoll(1, 0)).isFalse();
        assertThat(PollWatch.endsPoll(0, 1)).isTrue();
    }

    @Test
    void aFullPollAsksForNoCommit() {
        poll(Map.of(FIRST, records(PollWatch.FULL_POLL)));

        assertThat(PollWatch.endsPoll(0, PollWatch.FULL_POLL - 1)).isFalse();
    }

    private static void poll(Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> records) {
        PollWatch watch = new PollWatch();
        watch.configure(Map.of(PollWatch.CHANGES_TOPIC, "changes"));
        watch.onConsume(new ConsumerRecords<>(records, Map.of()));
    }

    private static List<ConsumerRecord<byte[], byte[]>> records(int count) {
        return LongStream.range(0, count)
                .mapToObj(offset -> new ConsumerRecord<>("", 0, offset, new byte[0], new byte[0]))
                .toList();
    }
}
