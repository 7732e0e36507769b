package io.sidekey.client;

import static io.sidekey.client.SidekeyClientException.BAD_QUERY;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.sidekey.model.Excerpts;
import java.util.Arrays;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * An immutable test of one key part or included field. A value is text, a number, a boolean, a {@code java.time} value,
 * a UUID or an enum.
 */
public final class Condition {
    final String field;
    final String operator;
    final JsonNode operand;

    private Condition(String field, String operator, JsonNode operand) {
        this.field = requireNonNull(field, "field");
        this.operator = operator;
        this.operand = operand;
    }

    public static Condition eq(String field, Object value) {
        return comparison(field, "eq", value);
    }

    /** As in SQL, a null or absent field does not match. */
    public static Condition ne(String field, Object value) {
        return comparison(field, "ne", value);
    }

    public static Condition lt(String field, Object value) {
        return comparison(field, "lt", value);
    }

    public static Condition lte(String field, Object value) {
        return comparison(field, "lte", value);
    }

    public static Condition gt(String field, Object value) {
        return comparison(field, "gt", value);
    }

    public static Condition gte(String field, Object value) {
        return comparison(field, "gte", value);
    }

    public static Condition prefix(String field, String start) {
        return comparison(field, "prefix", start);
    }

    public static Condition in(String field, Object... values) {
        return in(field, Arrays.asList(values));
    }

    public static Condition in(String field, Collection<?> values) {
        ArrayNode list = Json.MAPPER.createArrayNode();
        values.forEach(value -> list.add(scalar(field, value)));
        return new Condition(field, "in", list);
    }

    /** The field is present and not null. */
    public static Condition exists(String field) {
        return new Condition(field, "exists", BooleanNode.TRUE);
    }

    /** The field is null or absent. */
    public static Condition missing(String field) {
        return new Condition(field, "exists", BooleanNode.FALSE);
    }

    private static Condition comparison(String field, String operator, Object value) {
        return new Condition(field, operator, scalar(field, value));
    }

    private static JsonNode scalar(String field, @Nullable Object value) {
        JsonNode json;
        try {
            json = Json.MAPPER.valueToTree(value);
        } catch (IllegalArgumentException e) {
            throw unfit(field, e);
        }
        if (json.isNull()) {
            throw new SidekeyClientException(
                    BAD_QUERY,
                    "The condition on %s compares with null, which matches nothing. Use missing(field)."
                            .formatted(Excerpts.quote(field)));
        }
        if (!json.isTextual() && !json.isNumber() && !json.isBoolean()) {
            throw unfit(field, null);
        }
        return json;
    }

    private static SidekeyClientException unfit(String field, @Nullable Throwable cause) {
        return new SidekeyClientException(
                BAD_QUERY,
                "The condition on %s needs text, a number, a boolean, a time, a UUID or an enum. Use in(field, values) for several."
                        .formatted(Excerpts.quote(field)),
                cause);
    }
}
