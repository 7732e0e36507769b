package io.sidekey.projector.build;

import io.sidekey.model.query.EntryStore;
import io.sidekey.topics.Ticket;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Some partitions of a build, each of them caught up. A read of one that has since closed fails. */
public final class BuildView {
    private final Map<Integer, IndexPartition> partitions;

    BuildView(Map<Integer, IndexPartition> partitions) {
        this.partitions = partitions;
    }

    /** The sources whose changes from before the ticket have not reached all of these partitions. */
    public List<String> behind(Ticket ticket, Collection<String> sources) {
        return sources.stream()
                .filter(source -> passed(source) < ticket.number())
                .toList();
    }

    /** Whether these partitions have passed every mark of these sources that the other's have. */
    boolean hasReached(BuildView other, Collection<String> sources) {
        return sources.stream().allMatch(source -> other.passed(source) <= passed(source));
    }

    private long passed(String source) {
        return partitions.values().stream()
                .map(partition -> partition.passed(source))
                .mapToLong(ticket -> ticket == null ? -1 : ticket.number())
                .min()
                .orElse(-1);
    }

    /** A read that starts after this call holds all that these sources committed before the time that it returns. */
    public Instant asOf(Collection<String> sources) {
        long oldest = System.currentTimeMillis();
        for (IndexPartition partition : partitions.values()) {
            for (String source : sources) {
                Ticket passed = partition.passed(source);
                oldest = Math.min(oldest, passed == null ? 0 : passed.takenAt());
            }
        }
        return Instant.ofEpochMilli(oldest);
    }

    public EntryStore entries(int index) {
        return (partition, ranges, reverse) ->
                Objects.requireNonNull(partitions.get(partition)).scan(index, ranges, reverse);
    }
}
