package io.sidekey.model.query;

import io.sidekey.model.Excerpts;
import io.sidekey.model.Limits;
import io.sidekey.model.Names;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.definition.IndexDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A query that suits its index, and how to answer it. A plan can be run again, on any thread. */
public final class QueryPlan {
    private final IndexDefinition index;
    private final Query query;
    private final List<String> sources;
    private final FieldConditions fieldConditions;
    private final KeyConditions keyConditions;
    private final Seeks seeks;
    private final Cursors cursors;
    private final @Nullable Position after;

    private QueryPlan(IndexDefinition index, int partitions, List<String> sources, Query query) {
        this.index = index;
        this.query = query;
        this.sources = sources;
        fieldConditions = new FieldConditions(index, query.where());
        keyConditions = new KeyConditions(index, query.where(), sources);
        seeks = Seeks.of(index, partitions, keyConditions, query.scan());
        cursors = new Cursors(index, query);
        String cursor = query.cursor();
        after = cursor == null ? null : cursors.read(cursor);
    }

    /**
     * Checks a query against its index, and chooses where to read.
     *
     * @param sources those whose entries may be shown; any other's are left out
     * @throws SidekeyException if the query does not suit the index
     */
    public static QueryPlan of(IndexDefinition index, int partitions, List<String> sources, Query query) {
        for (String source : query.sources()) {
            if (!sources.contains(source)) {
                throw new BadQuery("Index '%s' has no source %s.%s"
                        .formatted(index.name(), Excerpts.quote(source), Names.suggestion(source, sources)));
            }
        }
        return new QueryPlan(
                index, partitions, query.sources().isEmpty() ? List.copyOf(sources) : query.sources(), query);
    }

    /** The partitions that it may read. There is always one, so that even an empty {@code in} has an {@code as_of}. */
    public Set<Integer> partitions() {
        return seeks.groups().isEmpty()
                ? Set.of(0)
                : seeks.groups().stream().map(Seeks.Group::partition).collect(Collectors.toUnmodifiableSet());
    }

    /** The sources that the answer covers. */
    public List<String> sources() {
        return sources;
    }

    /** Closes every scan that it opens, also when the store throws. */
    public Page run(EntryStore store) {
        List<GroupScan> groups = seeks.groups().stream()
                .map(group -> new GroupScan(store, group, seeks.ranges(), query.reverse(), after))
                .toList();
        if (query.count()) {
            return Page.ofCount(index, groups.stream().mapToLong(this::count).sum());
        }
        try (MergedScan merged = new MergedScan(groups, query.reverse())) {
            return page(merged);
        }
    }

    private long count(GroupScan group) {
        long count = 0;
        try (group) {
            while (group.next()) {
                if (matches(group)) {
                    count++;
                }
            }
        }
        return count;
    }

    // A full page reads on to the next match, so that the last page says that it is the last.
    private Page page(MergedScan merged) {
        List<PageEntry> entries = new ArrayList<>();
        Position covered = null;
        int bytes = 0;
        int rejected = 0;
        for (GroupScan group = merged.next(); group != null; group = merged.next()) {
            boolean matches = matches(group);
            boolean full = entries.size() == query.limit() || bytes >= Limits.PAGE_BYTES;
            if (covered != null && ((matches && full) || rejected == Limits.SKIPPED_ENTRIES)) {
                return Page.ofEntries(index, entries, cursors.write(covered));
            }
            if (!full) {
                covered = group.position();
            }
            if (matches) {
                byte[] storedKey = group.position().storedKey();
                PageEntry entry = new PageEntry(storedKey, keyConditions.suffixStart(storedKey), group.value(), null);
                entries.add(entry);
                bytes += storedKey.length + entry.value().length;
            } else {
                rejected++;
            }
        }
        return Page.ofEntries(index, entries, null);
    }

    private boolean matches(GroupScan group) {
        return keyConditions.matches(group.position().storedKey()) && fieldConditions.matches(group.value());
    }
}
