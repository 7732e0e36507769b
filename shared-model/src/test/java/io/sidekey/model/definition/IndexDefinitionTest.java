package io.sidekey.model.definition;

import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.model.Documents;
import io.sidekey.model.Indexes;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IndexDefinitionTest {
    private static final List<Condition> UNREAD = ConditionParser.parse(Indexes.path("state.read"), false, null);
    private static final List<Condition> SIZED = ConditionParser.parse(
            FieldPath.of("size"),
            Map.of("in", Arrays.asList(1, "2.50", null), "lt", new Literal(Literal.Kind.NUMBER, "1e999")),
            FieldType.of(KeyType.NUMBER));

    @Test
    void survivesTheCatalog() {
        IndexDefinition index = Indexes.by("to.id text ignore_case")
                .sorted("level text enum desc")
                .including(Include.ALL.typedBy(
                        List.of(new Column("at", "date", KeyType.TIMESTAMP, false, false, List.of()))))
                .where(UNREAD)
                .where(SIZED)
                .spread(new Spread(2, Map.of("supportDesk", 8, "sales", 3)))
                .build();

        assertThat(Documents.read(Documents.write(index), IndexDefinition.class))
                .isEqualTo(index);
    }

    @Test
    void theOrderOfItsConditionsChangesNothing() {
        assertThat(Indexes.by("a text").where(UNREAD).where(SIZED).build())
                .isEqualTo(Indexes.by("a text").where(SIZED).where(UNREAD).build());
    }

    @Test
    void namesTheRootFieldsThatItReads() {
        IndexDefinition index = Indexes.by("to.id text")
                .sorted("to.name text", "at timestamp")
                .including("body.subject")
                .where(UNREAD)
                .build();

        assertThat(index.rootFields()).containsExactly("at", "body", "state", "to");
    }
}
