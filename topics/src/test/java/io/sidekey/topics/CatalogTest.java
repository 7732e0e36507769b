package io.sidekey.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sidekey.model.definition.EntityDefinition;
import io.sidekey.model.definition.Include;
import io.sidekey.model.definition.IndexDefinition;
import io.sidekey.model.definition.Spread;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CatalogTest {
    private final Build first = build(1, "by_actor");
    private final Build second = build(2, "by_actor", "by_year");
    private final List<Build> both = List.of(first, second);

    @Test
    void theReadyBuildServesWhileItsSuccessorLoads() {
        Catalog catalog = new Catalog(both, Set.of(first.id()), Set.of());

        assertThat(catalog.buildOf("by_actor")).isEqualTo(first);
        assertThat(catalog.buildOf("by_year")).isEqualTo(second);
        assertThat(catalog.loading()).containsExactly(second);
    }

    @Test
    void aReadyBuildRetiresThoseBelowIt() {
        Catalog catalog = new Catalog(both, Set.of(first.id(), second.id()), Set.of());

        assertThat(catalog.buildOf("by_actor")).isEqualTo(second);
        assertThat(catalog.retired()).containsExactly(first);
    }

    @Test
    void retiringTheServingBuildBringsNoOlderOneBack() {
        Catalog catalog = new Catalog(both, Set.of(first.id(), second.id()), Set.of(second.id()));

        assertThat(catalog.live()).isEmpty();
        assertThatThrownBy(() -> catalog.buildOf("by_actor")).hasMessageContaining("There is no index 'by_actor'");
    }

    private static Build build(long number, String... indexNames) {
        List<IndexDefinition> indexes = Stream.of(indexNames)
                .map(name -> new IndexDefinition(name, List.of(), List.of(), Include.KEYS, List.of(), Spread.NONE))
                .toList();
        EntityDefinition entity = new EntityDefinition("movie", null, List.of("shard0"), List.of(), indexes, List.of());
        return new Build(Formats.CURRENT, new Ticket(number, 0), entity, 1, 1, 1, 1);
    }
}
