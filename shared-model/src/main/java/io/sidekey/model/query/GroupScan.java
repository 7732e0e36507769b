package io.sidekey.model.query;

import static java.util.Objects.requireNonNull;

import io.sidekey.model.json.ByteBuilder;
import io.sidekey.model.key.KeyRange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads one group's ranges one after another, with at most one scan open. */
final class GroupScan implements AutoCloseable {
    private final EntryStore store;
    private final Seeks.Group group;
    private final List<KeyRange> ranges;
    private final boolean reverse;
    private final KeyRange unread;
    private int rangesStarted;
    private @Nullable EntryScan scan;
    private @Nullable Position position;

    /** @param after where the previous page ended, or null for the first */
    GroupScan(EntryStore store, Seeks.Group group, List<KeyRange> ranges, boolean reverse, @Nullable Position after) {
        this.store = store;
        this.group = group;
        this.ranges = ranges;
        this.reverse = reverse;
        this.unread = after == null ? group.keys() : unread(group, reverse, after);
    }

    boolean next() {
        while (scan == null || !scan.next()) {
            close();
            if (rangesStarted == ranges.size()) {
                return false;
            }
            int next = reverse ? ranges.size() - 1 - rangesStarted : rangesStarted;
            rangesStarted++;
            KeyRange range = ranges.get(next).under(group.prefix()).intersect(unread);
            if (!range.isEmpty()) {
                scan = store.scan(group.partition(), range.from(), range.to(), reverse);
            }
        }
        position = new Position(scan.key(), group.prefix().length);
        return true;
    }

    Position position() {
        return requireNonNull(position);
    }

    byte[] value() {
        return requireNonNull(scan).value();
    }

    @Override
    public void close() {
        EntryScan open = scan;
        scan = null;
        if (open != null) {
            open.close();
        }
    }

    private static KeyRange unread(Seeks.Group group, boolean reverse, Position after) {
        Position twin = after.under(group.prefix());
        byte[] key = twin.storedKey();
        byte[] justPast = ByteBuilder.concat(key, new byte[1]);
        int order = twin.compareTo(after);
        return reverse
                ? group.keys().below(order < 0 ? justPast : key)
                : group.keys().notBelow(order > 0 ? key : justPast);
    }
}
