package io.sidekey.model.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.Indexes;
import io.sidekey.model.Limits;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.definition.Include;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadQueryTest {
    private final MemoryIndex index = MemoryIndex.of(Indexes.by("word text")
            .sorted("size number")
            .including(Include.ALL.typedBy(
                    OracleField.ALL.stream().map(OracleField::column).toList())));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            size=1                                       | partition-key part 'word'. Give one, or set 'scan'
            word.prefix=a                                | set 'scan'
            {'where':{'word':null}}                      | set 'scan'
            wrod=a                                       | no key part or included field 'wrod'. Did you mean 'word'?
            word=a&levl=low                              | Did you mean 'level'?
            word=a&limt=5                                | Did you mean 'limit'?
            word=a&size.gtee=5                           | no field or operator 'gtee'. Did you mean 'gte'?
            word=a&size=many                             | 'many' in the condition on 'size' is not a number
            word=a&size=1e1000000000000000000            | exponent of more than 18 digits
            word=a&size.prefix=1                         | 'prefix' works on text alone
            word=a&level.prefix=l                        | 'prefix' works on text alone
            word=a&level=lowest                          | is not a label
            word=a&at.gt=soon                            | is not a timestamp
            word=a&done=yes                              | is not the boolean
            word=a&size.exists=maybe                     | true or false after 'exists'
            word=a&sources=shard2                        | no source 'shard2'. Did you mean 'shard0'?
            word=a&limit=0                               | from 1 to 10000
            word=a&limit=10001                           | from 1 to 10000
            word=a&limit=99999999999999999999            | from 1 to 10000
            word=a&timeout_ms=-1                         | from 0 to 600000
            word=a&limit=1&limit=2                       | given twice
            word=a&reverse=1                             | true or false
            word=a&count=true&fetch=true                 | takes no 'fetch'
            word=a&count=true&cursor=x                   | takes no 'cursor'
            where=x                                      | belongs in a POST body
            {'where':{'word':true}}                      | is not text
            {'where':{'word':'a','done':'true'}}         | is not the boolean
            {'where':{'word':{'eqq':'a'}}}               | unknown operator 'eqq'. Did you mean 'eq'?
            {'where':{'word':{}}}                        | has no operator
            {'where':{'word':['a']}}                     | Use 'in' for several values
            {'where':{'word':{'in':'a'}}}                | needs a list after 'in'
            {'where':{'word':'a','word':'b'}}            | 'word' twice
            {'where':[]}                                 | must be an object
            {'limt':1}                                   | Did you mean 'limit'?
            {'limit':[1]}                                | in place of a value
            {'limit':1.5}                                | a whole number
            {'scan':'true'}                              | the boolean true or false
            {'sources':[]}                               | one or more names
            {'where':                                    | cannot be read as JSON
            """)
    void isRefusedWithTheReason(String query, String reason) {
        assertRefused(() -> index.plan(query), ErrorCode.BAD_QUERY, reason);
    }

    @Test
    void limitsAreStated() {
        MemoryIndex twoParts = MemoryIndex.of(Indexes.by("a number", "b number"));

        assertThat(index.ids("word.in=" + numbers(Limits.IN_VALUES))).isEmpty();
        assertRefused(() -> index.plan("word.in=" + numbers(1001)), ErrorCode.BAD_QUERY, "the limit is 1000");
        assertRefused(
                () -> twoParts.plan("a.in=" + numbers(40) + "&b.in=" + numbers(26)),
                ErrorCode.BAD_QUERY,
                "more than 1000 partition keys");
        assertRefused(() -> index.plan("word=" + "x".repeat(3000)), ErrorCode.BAD_QUERY, "the 2048 bytes");
        assertRefused(() -> index.plan("size.ne=1&".repeat(101)), ErrorCode.BAD_QUERY, "at most 100 conditions");
        assertRefused(() -> Query.fromJson(new byte[Limits.REQUEST_BYTES + 1]), ErrorCode.REQUEST_TOO_LARGE, "1048576");
        assertRefused(() -> Query.fromJson("[]".getBytes(UTF_8)), ErrorCode.BAD_QUERY, "must be a JSON object");
    }

    @Test
    void aMessageShowsLittleOfTheUsersTextAndNoControlCharacters() {
        assertRefused(() -> index.plan("\033[2J" + "x".repeat(100_000) + "=1"), ErrorCode.BAD_QUERY, "'\\u001b[2Jxx");
    }

    @Test
    void bothSpellingsGiveTheSameOptions() {
        Query all = new Query(List.of(), Set.of(), 7, "c", true, false, true, List.of("a", "b"), true, 5, true);

        assertThat(MemoryIndex.parse(
                        "limit=7&cursor=c&reverse=TRUE&scan=&sources=b, a&consistent=true&timeout_ms=5&fetch=true"))
                .isEqualTo(all);
        assertThat(MemoryIndex.parse("{'limit':7,'cursor':'c','reverse':true,'scan':true,'sources':['b','a'],"
                        + "'consistent':true,'timeout_ms':5,'fetch':true,'count':null}"))
                .isEqualTo(all);
        assertThat(Query.fromJson("\uFEFF{}\r\n".getBytes(UTF_8)))
                .isEqualTo(new Query(
                        List.of(), Set.of(), 100, null, false, false, false, List.of(), false, 10_000, false));
    }

    @Test
    void aFieldNamedLikeAnOptionOrOperatorIsReachedThroughEq() {
        MemoryIndex odd = MemoryIndex.of(Indexes.by("limit number", "a.in text"), "{'limit':0,'a':{'in':'x'}}");

        assertThat(odd.ids("limit.eq=0&a.in.eq=x&limit=1")).containsExactly("0");
    }

    private static String numbers(int count) {
        return String.join(
                ",", IntStream.range(0, count).mapToObj(String::valueOf).toList());
    }

    private static void assertRefused(ThrowingCallable query, ErrorCode code, String reason) {
        assertThatThrownBy(query).isInstanceOfSatisfying(SidekeyException.class, refusal -> {
            assertThat(refusal.getMessage()).contains(reason).hasSizeLessThan(300);
            assertThat(refusal.code()).isEqualTo(code);
        });
    }
}
