package io.sidekey.topics;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.Names;
import io.sidekey.model.SidekeyException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the catalog's facts add up to at one moment: which builds exist, and which of them serve. Immutable. */
public final class Catalog {
    public static final Catalog EMPTY = new Catalog(List.of(), Set.of(), Set.of());

    private final List<Build> live = new ArrayList<>();
    private final List<Build> retired = new ArrayList<>();
    private final Set<Long> serving = new HashSet<>();
    private final Map<String, Build> byIndex = new TreeMap<>();

    /** An entity's highest ready build serves, and retires those below it for good. */
    Catalog(List<Build> defined, Set<String> readyIds, Set<String> retiredIds) {
        Set<String> superseded = new HashSet<>();
        for (Build build : defined.stream()
                .sorted(Comparator.comparing(Build::number).reversed())
                .toList()) {
            boolean ready = readyIds.contains(build.id());
            if (retiredIds.contains(build.id())
                    || superseded.contains(build.entity().name())) {
                retired.add(build);
            } else {
                live.add(build);
                if (ready) {
                    serving.add(build.number());
                }
            }
            if (ready) {
                superseded.add(build.entity().name());
            }
        }
        live.stream()
                .sorted(Comparator.comparing(build -> !serves(build)))
                .forEach(build -> build.indexNames().forEach(index -> byIndex.putIfAbsent(index, build)));
    }

    /** The builds that serve or are loading, newest first. */
    public List<Build> live() {
        return List.copyOf(live);
    }

    public List<Build> loading() {
        return live.stream().filter(build -> !serves(build)).toList();
    }

    public List<Build> live(String entity) {
        return live.stream()
                .filter(build -> build.entity().name().equals(entity))
                .toList();
    }

    public @Nullable Build newest(String entity) {
        return live(entity).stream().findFirst().orElse(null);
    }

    public @Nullable Build serving(String entity) {
        return live(entity).stream().filter(this::serves).findFirst().orElse(null);
    }

    public List<Build> retired() {
        return List.copyOf(retired);
    }

    public boolean serves(Build build) {
        return serving.contains(build.number());
    }

    /** In alphabetical order. */
    public List<String> indexNames() {
        return List.copyOf(byIndex.keySet());
    }

    /** The build that serves the index, or else the one that is loading it. */
    public Build buildOf(String index) {
        Build build = byIndex.get(index);
        if (build == null) {
            throw new SidekeyException(
                    ErrorCode.INDEX_NOT_FOUND,
                    "There is no index '%s'.%s"
                            .formatted(
                                    index,
                                    byIndex.isEmpty()
                                            ? " Define it, and run 'sidekey apply'."
                                            : Names.suggestion(index, byIndex.keySet())));
        }
        return build;
    }
}
