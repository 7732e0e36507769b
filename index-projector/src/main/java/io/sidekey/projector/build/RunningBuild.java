package io.sidekey.projector.build;

import io.sidekey.topics.Build;
import io.sidekey.topics.Kafka;
import io.sidekey.topics.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.jspecify.annotations.Nullable;

/** A build's Streams application on this node. After a failure it stops, and a new one must take its place. */
public final class RunningBuild implements AutoCloseable {
    private static final Duration STAMP_INTERVAL = Duration.ofMinutes(10);
    private static final Duration CLOSE_LIMIT = Duration.ofSeconds(15);

    private final Build build;
    private final Kafka kafka;
    private final LocalPartitions partitions;
    private final StoreFolder folder;
    private final Timer stampTimer = new Timer();
    private final KafkaStreams streams;
    private volatile @Nullable Throwable failure;

    public RunningBuild(Build build, Node node) {
        this.build = build;
        this.kafka = node.kafka();
        this.partitions = new LocalPartitions(node.onProgress());
        this.folder = node.folder(build);
        build.checkTopics(kafka);
        folder.deleteIfOutdated(Instant.now());
        streams = new KafkaStreams(BuildTopology.of(build, kafka.names(), partitions), StreamsSettings.of(build, node));
        streams.setUncaughtExceptionHandler(error -> {
            failure = error;
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        streams.start();
    }

    public Build build() {
        return build;
    }

    public @Nullable Throwable failure() {
        return failure;
    }

    /** Tells the partitions that have opened since the last call how far they must read before they answer. */
    public void setTargets() {
        List<IndexPartition> opened = partitions.needingTarget();
        if (!opened.isEmpty()) {
            String topic = kafka.names().entries(build);
            Map<Integer, Long> ends = kafka.endOffsets(opened.stream()
                    .map(open -> new TopicPartition(topic, open.number()))
                    .toList());
            opened.forEach(open -> open.catchUpTo(Objects.requireNonNull(ends.get(open.number()))));
        }
    }

    /** For when every partition is caught up. */
    public void noteCurrent() {
        if (stampTimer.isDue()) {
            folder.noteCurrent(Instant.now());
            stampTimer.restart(STAMP_INTERVAL);
        }
    }

    /** Null unless all of these partitions can answer. */
    public @Nullable BuildView view(Collection<Integer> numbers) {
        return partitions.view(numbers);
    }

    public @Nullable BuildView wholeView() {
        return view(IntStream.range(0, build.indexPartitions()).boxed().toList());
    }

    public boolean hasEveryRow() {
        BuildView view = wholeView();
        return view != null
                && view.behind(build.since(), build.entity().sources()).isEmpty();
    }

    /** Whether a switch from the other build to this one would take no reader back in time. */
    public boolean hasReached(RunningBuild other) {
        BuildView theirs = other.wholeView();
        BuildView ours = wholeView();
        List<String> shared = build.entity().sources().stream()
                .filter(other.build.entity().sources()::contains)
                .toList();
        return theirs != null && ours != null && ours.hasReached(theirs, shared);
    }

    @Override
    public void close() {
        streams.close(CloseOptions.timeout(CLOSE_LIMIT)
                .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    }
}
