package io.sidekey.model.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sidekey.model.Indexes;
import io.sidekey.model.definition.Include;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Conditions on JSON fields whose type nothing declares. */
class FilterTest {
    private static final String[] ROWS = Stream.of(
                    "10", "'10.0'", "'9'", "true", "'true'", "null", "['a,b',9]", "{'x':1}", "[]")
            .map(value -> "{'k':1,'doc':{'v':" + value + "}}")
            .toArray(String[]::new);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            doc.v=10                                  | 0
            doc.v=10.0                                | 01
            doc.v=true                                | 34
            doc.v.gt=9                                | 046
            doc.v.ne=9                                | 013478
            doc.v.prefix=1                            | 01
            doc.v.in=9,true                           | 2346
            doc.v.in=10,true&doc.v.in=c               | 034
            doc.v=a,b&doc.v=c                         | 6
            doc.v=a,b                                 | 6
            doc.v.ne=9&doc.v.ne=true                  | 0178
            doc.v.exists=false                        | 5
            doc.v.x=1                                 | 7
            {'where':{'doc.v':10}}                    | 01
            {'where':{'doc.v':{'lt':10}}}             | 26
            {'where':{'doc.v':'10'}}                  | 0
            {'where':{'doc.v':true}}                  | 3
            {'where':{'doc.v':'true'}}                | 4
            {'where':{'doc.v':null}}                  | 5
            {'where':{'doc.v':{'eq':null}}}           | ""
            {'where':{'doc.v':{'ne':null}}}           | ""
            {'where':{'doc.v':{'in':[null,true,9]}}}  | 236
            {'where':{'doc.v':{'lt':1e999999999999}}} | 0126
            {'where':{'k':null}}                      | ""
            {'where':{'k':{'ne':null}}}               | ""
            {'where':{'k':{'in':[]}}}                 | ""
            """)
    void valuesAreReadAsTheStoredType(String query, String ids) {
        for (Indexes index : List.of(
                Indexes.by().including("doc"),
                Indexes.by().including("k", "doc.v"),
                Indexes.by().including(Include.ALL))) {
            assertThat(String.join(
                            "", MemoryIndex.of(index.sorted("k number"), ROWS).ids(query)))
                    .isEqualTo(ids);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"contains", "neq", "begins_with", "startsWith", "$gt", "GTE", "gtee", "prefx", "exsits"})
    void aMistypedOperatorIsNotTakenForANestedField(String word) {
        String name = "doc." + word;
        for (Indexes definition :
                List.of(Indexes.by().including("doc"), Indexes.by().including(Include.ALL))) {
            MemoryIndex index = MemoryIndex.of(definition.sorted("k number"), "{'doc':{'" + word + "':1}}");

            assertThatThrownBy(() -> index.ids(name + "=1")).hasMessageContainingAll("no operator", name + ".eq=");
            assertThat(index.ids(name + ".eq=1")).containsExactly("0");
            assertThat(index.ids("{'where':{'" + name + "':1}}")).containsExactly("0");
        }
        assertThat(MemoryIndex.of(Indexes.by().sorted("k number").including(name))
                        .ids(name + "=1"))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"consistant", "limt", "Limit", "reveres"})
    void aMistypedOptionIsNotTakenForADocumentsField(String name) {
        MemoryIndex index =
                MemoryIndex.of(Indexes.by().sorted("k number").including(Include.ALL), "{'" + name + "':1}");

        assertThatThrownBy(() -> index.ids(name + "=1")).hasMessageContainingAll("Did you mean", name + ".eq=");
        assertThat(index.ids(name + ".eq=1")).containsExactly("0");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.name", "a.id", "a.lat", "a.en", "a.at", "a.min", "a.count", "country", "like"})
    void anOrdinaryNameNeedsNoOperator(String name) {
        assertThat(MemoryIndex.of(Indexes.by().sorted("k number").including(Include.ALL))
                        .ids(name + "=1"))
                .isEmpty();
    }

    @Test
    void aLabelThatTheDefinitionLacksIsUnequalButHasNoOrder() {
        Include level = Include.ALL.typedBy(
                OracleField.ALL.stream().map(OracleField::column).toList());
        MemoryIndex index = MemoryIndex.of(Indexes.by("size number").including(level), "{'size':1,'level':'new'}");

        assertThat(index.ids("size=1&level=low")).isEmpty();
        assertThat(index.ids("size=1&level.ne=low")).containsExactly("0");
        assertThatThrownBy(() -> index.ids("size=1&level.gt=low")).hasMessageContaining("run 'sidekey apply'");
    }
}
