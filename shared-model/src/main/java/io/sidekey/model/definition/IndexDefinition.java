package io.sidekey.model.definition;

import java.util.List;

/** An index table. Entries are grouped by the partition key, and ordered by the sort key, source and id. */
public record IndexDefinition(String name, List<KeyPart> partitionKey, List<KeyPart> sortKey, Include include) {
    public IndexDefinition {
        partitionKey = List.copyOf(partitionKey);
        sortKey = List.copyOf(sortKey);
    }
}
