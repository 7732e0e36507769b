package io.sidekey.model.query;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Reads several groups as one sequence in the order of the answer, holding one entry of each. */
final class MergedScan implements AutoCloseable {
    private final List<GroupScan> groups;
    private final PriorityQueue<GroupScan> waiting;
    private @Nullable GroupScan current;
    private boolean started;

    MergedScan(List<GroupScan> groups, boolean reverse) {
        this.groups = groups;
        Comparator<GroupScan> order = Comparator.comparing(GroupScan::position);
        waiting = new PriorityQueue<>(reverse ? order.reversed() : order);
    }

    /** The group that stands on the next entry, or null at the end. */
    @Nullable
    GroupScan next() {
        if (!started) {
            started = true;
            groups.forEach(this::advance);
        } else if (current != null) {
            advance(current);
        }
        current = waiting.poll();
        return current;
    }

    @Override
    public void close() {
        groups.forEach(GroupScan::close);
    }

    private void advance(GroupScan group) {
        if (group.next()) {
            waiting.add(group);
        }
    }
}
