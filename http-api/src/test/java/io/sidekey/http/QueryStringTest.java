package io.sidekey.http;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueryStringTest {
    @Test
    void keepsCaseOrderRepeatsAndSemicolons() {
        assertThat(QueryString.parse("Cast=a;b&cast=Tom+Hanks&&cast=x%3Dy=z&count"))
                .containsExactly(
                        entry("Cast", "a;b"), entry("cast", "Tom Hanks"), entry("cast", "x=y=z"), entry("count", ""));
    }

    @Test
    void readsUtf8WhetherEscapedOrRaw() {
        assertThat(QueryString.parse("a=%C3%A9&b=\u00c3\u00a9")).containsExactly(entry("a", "é"), entry("b", "é"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a=100%", "a=%zz", "a=%+1", "a=%-0", "a=%E9"})
    void refusesWhatIsNotEncodedUtf8(String query) {
        assertThatThrownBy(() -> QueryString.parse(query)).hasMessageContaining("percent-encoded UTF-8");
    }
}
