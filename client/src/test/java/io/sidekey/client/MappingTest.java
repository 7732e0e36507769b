package io.sidekey.client;

import static io.sidekey.client.FakeProjector.failure;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MappingTest {
    record Person(String firstName) {}

    record Year(int year) {}

    record Moment(Instant at) {}

    @Test
    void fillsComponentsBySnakeCaseAndDottedNames() {
        record Mail(long id, String source, String toFirstName, Person to, String fromFirstName, String ccFirstName) {}

        assertThat(entry("{'to.first_name': 'Ada'}", "{'from': {'first_name': 'Lars'}, 'cc': null}", null)
                        .as(Mail.class))
                .isEqualTo(new Mail(42, "shard1", "Ada", new Person("Ada"), "Lars", null));
    }

    @Test
    void aListTakesTheRowsArrayAndAScalarTheKeysElement() {
        record Film(
                @JsonProperty("cast") String actor, List<String> cast, String genre, Map<String, List<Person>> crew) {}
        Entry entry = entry(
                "{'cast': 'Bo'}",
                "{'genre': 'older'}",
                "{'cast': ['Al', 'Bo'], 'genre': 'newer', 'crew': {'sound': [{'first_name': 'Mira', 'age': 3}]}}");

        assertThat(entry.as(Film.class))
                .isEqualTo(new Film("Bo", List.of("Al", "Bo"), "newer", Map.of("sound", List.of(new Person("Mira")))));
    }

    @Test
    void convertsArraysEnumsAndOtherTypes() {
        @SuppressWarnings("ArrayRecordComponent")
        record Showing(int[] seats, DayOfWeek day, java.time.Year season) {}

        Showing showing =
                fields("{'seats': [1, 2.0], 'day': 'MONDAY', 'season': 2027}").as(Showing.class);

        assertThat(showing.seats()).containsExactly(1, 2);
        assertThat(showing.day()).isEqualTo(DayOfWeek.MONDAY);
        assertThat(showing.season().getValue()).isEqualTo(2027);
        assertThat(failure(
                        () -> fields("{'seats': [], 'day': 1, 'season': 2027}").as(Showing.class)))
                .hasMessageContaining("Showing.day cannot hold '1'");
    }

    @Test
    void aFieldNamedSourceWinsAndTheEntryStaysInReach() {
        record Lead(String source, Entry entry) {}

        Lead lead = fields("{'source': 'advert'}").as(Lead.class);

        assertThat(lead.source()).isEqualTo("advert");
        assertThat(lead.entry().source()).isEqualTo("shard1");
    }

    @Test
    void numbersKeepEveryDigit() {
        record Numbers(long a, BigDecimal b, BigInteger c, int d, double e, String f, BigDecimal g) {}
        String digits = "7".repeat(2000);
        String json = "{'a': 9007199254740993, 'b': 0.10000000000000000000010, 'c': %s, 'd': 3.0, 'e': 'Infinity',"
                + " 'f': 1e999999999999, 'g': '1.50'}";

        assertThat(fields(json.replace("%s", digits)).as(Numbers.class))
                .isEqualTo(new Numbers(
                        9007199254740993L,
                        new BigDecimal("0.10000000000000000000010"),
                        new BigInteger(digits),
                        3,
                        Double.POSITIVE_INFINITY,
                        "1e999999999999",
                        new BigDecimal("1.50")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1994.5", "2147483648", "1e999999999", "null", "'soon'", "[1994]", "true"})
    void aValueThatDoesNotFitIsAnError(String year) {
        SidekeyClientException failure =
                failure(() -> fields("{'year': " + year + "}").as(Year.class));

        assertThat(failure).hasMessageContainingAll("Year.year cannot hold", "'shard1/42'");
        assertThat(failure.code()).isEqualTo("bad_mapping");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            2027-01-04,                       2027-01-04T00:00:00Z
            2027-01-04 12:00,                 2027-01-04T12:00:00Z
            2027-01-04 12:00:00.25+02,        2027-01-04T10:00:00.250Z
            2027-01-04T12:00:00.123456-03:30, 2027-01-04T15:30:00.123456Z
            1900-01-01T00:00:00+00:19:32,     1899-12-31T23:40:28Z
            20270104T120000Z,                 2027-01-04T12:00:00Z
            2027-01-04 24:00:00 UTC,          2027-01-05T00:00:00Z
            0044-03-15 BC,                    -0043-03-15T00:00:00Z
            0044-03-15T12:00:00+00:00 BC,     -0043-03-15T12:00:00Z
            294276-12-31T23:59:59.999999,     +294276-12-31T23:59:59.999999Z
            infinity,                         +1000000000-12-31T23:59:59.999999999Z
            -infinity,                        -1000000000-01-01T00:00:00Z
            """)
    void readsPostgresqlsTimestamps(String spelling, String instant) {
        assertThat(fields("{'at': '" + spelling + "'}").as(Moment.class).at()).isEqualTo(Instant.parse(instant));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'2027-02-30'", "'2027-01-04 25:00'", "'2027-01-04 12:00 CET'", "1798761600", "{}"})
    void whatIsNoTimestampIsAnError(String json) {
        assertThat(failure(() -> fields("{'at': " + json + "}").as(Moment.class)))
                .hasMessageContaining("Moment.at cannot hold");
    }

    @Test
    void anOffsetIsKeptWhereTheTypeHasOneAndOtherwiseTheTimeIsUtc() {
        record Times(OffsetDateTime a, LocalDateTime b, LocalDate c) {}

        assertThat(fields("{'a': 'T', 'b': 'T', 'c': 'T'}".replace("T", "2027-01-04 01:00+02"))
                        .as(Times.class))
                .isEqualTo(new Times(
                        OffsetDateTime.parse("2027-01-04T01:00+02:00"),
                        LocalDateTime.parse("2027-01-03T23:00"),
                        LocalDate.parse("2027-01-03")));
    }

    @Test
    void aComponentThatNothingFillsIsAnErrorUnlessItIsOptional() {
        record Sparse(Optional<Integer> year, Optional<Integer> years, Optional<String> none) {}
        Entry entry = fields("{'years': 3, 'none': null}");

        assertThat(failure(() -> entry.as(Year.class)))
                .hasMessageContainingAll(
                        "Nothing fills Year.year", "[id, none, source, years]", "Did you mean 'years'?");
        assertThat(entry.as(Sparse.class)).isEqualTo(new Sparse(Optional.empty(), Optional.of(3), Optional.empty()));
    }

    @Test
    void anExactNameWinsAndTwoNearOnesAreAnError() {
        assertThat(fields("{'first_name': 'a', 'firstName': 'b'}").as(Person.class))
                .isEqualTo(new Person("b"));
        assertThat(failure(
                        () -> fields("{'first_name': 'a', 'first.name': 'b'}").as(Person.class)))
                .hasMessageContaining("could mean 'first_name' or 'first.name'");
    }

    private static Entry fields(String fields) {
        return entry("{}", fields, null);
    }

    private static Entry entry(String key, String fields, String row) {
        String answer = """
                {'entries': [{'id': '42', 'source': 'shard1', 'key': %s, 'fields': %s, 'row': %s}],
                 'cursor': null, 'as_of': '2027-01-04T12:00:00.250Z'}""".formatted(key, fields, row);
        return Answers.page(answer.replace('\'', '"').getBytes(UTF_8)).entries().get(0);
    }
}
