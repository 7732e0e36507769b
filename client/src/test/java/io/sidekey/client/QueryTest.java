package io.sidekey.client;

import static io.sidekey.client.Condition.eq;
import static io.sidekey.client.Condition.gte;
import static io.sidekey.client.Condition.in;
import static io.sidekey.client.Condition.lt;
import static io.sidekey.client.Condition.missing;
import static io.sidekey.client.FakeProjector.QUERY;
import static io.sidekey.client.FakeProjector.failure;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class QueryTest {
    enum Genre {
        DRAMA,
        @JsonProperty("sci-fi")
        SCIENCE_FICTION
    }

    @Test
    void spellsConditionsAndOptions() {
        Query query = QUERY.where(gte("year", 1990), in("a.b", "x", "y"))
                .where(lt("year", 2000), missing("limit"))
                .pageSize(5)
                .after("c")
                .reverse()
                .scan()
                .sources("s0", "s1")
                .fetch()
                .consistent(Duration.ofSeconds(2));

        assertThat(query.toJson()).isEqualToIgnoringWhitespace("""
                {"where": {"year": {"gte": 1990, "lt": 2000}, "a.b": {"in": ["x", "y"]}, "limit": {"exists": false}},
                 "limit": 5, "cursor": "c", "reverse": true, "scan": true, "sources": ["s0", "s1"], "fetch": true,
                 "consistent": true, "timeout_ms": 2000}""");
    }

    @Test
    void aQueryIsNotChangedByThoseMadeFromIt() {
        Query base = QUERY.where(gte("year", 1990));

        assertThat(base.where(lt("year", 2000)).toJson()).contains("2000");
        assertThat(base.reverse().toJson()).doesNotContain("2000");
        assertThat(base.toJson()).isEqualTo("{\"where\":{\"year\":{\"gte\":1990}}}");
    }

    @Test
    void numbersKeepEveryDigit() {
        assertThat(spelled(9007199254740993L, new BigDecimal("0.10000000000000000000000010"), 0.1f, 0.1, Double.NaN))
                .isEqualTo("[9007199254740993,0.10000000000000000000000010,0.1,0.1,\"NaN\"]");
        assertThat(spelled(new BigDecimal("1e999999999"))).isEqualTo("[1E+999999999]");
    }

    @Test
    void otherValuesAreSpelledAsTheServerReadsThem() {
        LocalDateTime noon = LocalDateTime.of(2027, 1, 4, 12, 0);

        assertThat(spelled(true, Genre.DRAMA, Genre.SCIENCE_FICTION, new UUID(0, 1), LocalTime.NOON))
                .isEqualTo("[true,\"DRAMA\",\"sci-fi\",\"00000000-0000-0000-0000-000000000001\",\"12:00:00\"]");
        assertThat(spelled(noon, noon.atZone(ZoneId.of("Europe/Oslo")), Instant.MAX, LocalDate.MIN))
                .isEqualTo("[\"2027-01-04T12:00:00\",\"2027-01-04T12:00:00+01:00\",\"infinity\",\"-infinity\"]");
    }

    @Test
    void whatCouldOnlyMisleadIsRefused() {
        assertThat(failure(() -> eq("year", null))).hasMessageContaining("missing(field)");
        assertThat(failure(() -> eq("year", List.of(1)))).hasMessageContaining("in(field, values)");
        assertThat(failure(() -> eq("year", new Object()))).hasMessageContaining("'year' needs text");
        assertThat(failure(() -> QUERY.where(eq("year", 1), eq("year", 2)))).hasMessageContaining("twice");
        assertThat(failure(() -> QUERY.consistent(Duration.ofHours(1)))).hasMessageContaining("600 seconds");
    }

    @Test
    void aDocumentThatIsNoObjectIsRefusedBeforeAnySql() {
        assertThat(failure(() -> Documents.append(null, "message", "1", List.of()))
                        .code())
                .isEqualTo("bad_document");
    }

    private static String spelled(Object... values) {
        return in("field", values).operand.toString();
    }
}
