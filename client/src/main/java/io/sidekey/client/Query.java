package io.sidekey.client;

import static io.sidekey.client.SidekeyClientException.BAD_QUERY;
import static io.sidekey.model.query.Query.DEFAULT_TIMEOUT_MS;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sidekey.model.Excerpts;
import io.sidekey.model.Limits;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What to ask of an index. It is immutable: each method returns a new query. */
public final class Query {
    private static final String TIMEOUT = "timeout_ms";
    private static final Duration LONGEST_WAIT = Duration.ofMillis(Limits.TIMEOUT_MS);

    private final String index;
    private final ObjectNode body;

    private Query(String index, ObjectNode body) {
        this.index = index;
        this.body = body;
    }

    public static Query on(String index) {
        return new Query(requireNonNull(index, "index"), Json.MAPPER.createObjectNode());
    }

    /** Adds conditions, all of which must hold. A field takes each operator once. */
    public Query where(Condition... conditions) {
        ObjectNode changed = body.deepCopy();
        for (Condition condition : conditions) {
            ObjectNode operators = changed.withObjectProperty("where").withObjectProperty(condition.field);
            if (operators.replace(condition.operator, condition.operand) != null) {
                throw new SidekeyClientException(
                        BAD_QUERY,
                        "The query has '%s' on %s twice. Give it once; in(field, values) matches any of several values."
                                .formatted(condition.operator, Excerpts.quote(condition.field)));
            }
        }
        return new Query(index, changed);
    }

    /** The most entries in one page, which is the API's {@code limit}. It does not end an iteration. */
    public Query pageSize(int entries) {
        return with("limit", entries);
    }

    /** Continues after the page that returned this cursor. Null starts at the beginning. */
    public Query after(@Nullable String cursor) {
        return with("cursor", cursor);
    }

    /** Exactly the opposite of the index's order. */
    public Query reverse() {
        return with("reverse", true);
    }

    /** Allows a query without the partition key, which reads all partitions. */
    public Query scan() {
        return with("scan", true);
    }

    /** Limits the entries, and their freshness, to these sources. */
    public Query sources(String... names) {
        return with("sources", List.of(names));
    }

    /** Adds each entry's row, read now from its source, and drops entries that their row no longer matches. */
    public Query fetch() {
        return with("fetch", true);
    }

    /** Reflects every transaction committed before the request, waiting up to ten seconds for the index. */
    public Query consistent() {
        return consistent(Duration.ofMillis(DEFAULT_TIMEOUT_MS));
    }

    /** As {@link #consistent()}. The wait is added to the client's timeout. */
    public Query consistent(Duration longestWait) {
        if (longestWait.isNegative() || longestWait.compareTo(LONGEST_WAIT) > 0) {
            throw new SidekeyClientException(
                    BAD_QUERY,
                    "A consistent read waits from 0 to %d seconds, not %s."
                            .formatted(LONGEST_WAIT.toSeconds(), longestWait));
        }
        return with("consistent", true).with(TIMEOUT, longestWait.toMillis());
    }

    Query count() {
        return with("count", true);
    }

    String index() {
        return index;
    }

    /** How long the server may hold the request on purpose. */
    Duration serverWait() {
        return Duration.ofMillis(body.path(TIMEOUT).asLong());
    }

    String toJson() {
        return body.toString();
    }

    private Query with(String option, @Nullable Object value) {
        return new Query(index, body.deepCopy().set(option, Json.MAPPER.valueToTree(value)));
    }
}
