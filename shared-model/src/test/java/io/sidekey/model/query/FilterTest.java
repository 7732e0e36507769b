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
            doc.v.in=a,b&doc.v.in=c                   | 6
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
