package io.sidekey.model.settings;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How new topics are made.
 *
 * @param replicas null for what the cluster allows, at most 3
 * @param eraseWithin how soon replaced and deleted values are compacted away
 */
public record TopicSettings(int partitions, @Nullable Integer replicas, Duration eraseWithin) {
    public static final TopicSettings DEFAULTS = new TopicSettings(4, null, Duration.ofDays(7));
}
