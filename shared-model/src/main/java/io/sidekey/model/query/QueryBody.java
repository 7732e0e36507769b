package io.sidekey.model.query;

import static io.sidekey.model.ErrorCode.REQUEST_TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sidekey.model.Excerpts;
import io.sidekey.model.Limits;
import io.sidekey.model.Names;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.definition.Literal;
import io.sidekey.model.json.JsonFault;
import io.sidekey.model.json.JsonReader;
import io.sidekey.model.json.JsonValue;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads a query from a JSON object. An option that is null is left at its default. */
final class QueryBody {
    private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

    private QueryBody() {}

    static Query read(byte[] body) {
        if (!(plain(parse(body)) instanceof Map<?, ?> members)) {
            throw new BadQuery("The body must be a JSON object, such as {\"where\": {\"year\": 1994}}.");
        }
        QueryOptions options = new QueryOptions();
        members.forEach((name, value) -> readOption(options, name.toString(), value));
        return options.toQuery();
    }

    private static JsonValue parse(byte[] body) {
        if (body.length > Limits.REQUEST_BYTES) {
            throw new SidekeyException(
                    REQUEST_TOO_LARGE,
                    "The body has %d bytes, and the limit is %d. Split the query."
                            .formatted(body.length, Limits.REQUEST_BYTES));
        }
        int mark = BYTE_ORDER_MARK.length;
        try {
            return JsonReader.read(
                    Arrays.mismatch(body, BYTE_ORDER_MARK) == mark
                            ? Arrays.copyOfRange(body, mark, body.length)
                            : body);
        } catch (JsonFault e) {
            throw new BadQuery("The body cannot be read as JSON: %s.".formatted(e.getMessage()));
        }
    }

    private static void readOption(QueryOptions options, String name, Object value) {
        if (!QueryOptions.NAMES.contains(name)) {
            throw new BadQuery("There is no option %s, and conditions go under 'where'.%s"
                    .formatted(Excerpts.quote(name), Names.suggestion(name, QueryOptions.NAMES)));
        }
        if (value.equals(Literal.NULL)) {
            return;
        }
        if (name.equals(QueryOptions.WHERE)) {
            if (!(value instanceof Map<?, ?> fields)) {
                throw new BadQuery("'where' must be an object, such as {\"year\": {\"gte\": 1990}}.");
            }
            fields.forEach((field, form) -> options.addConditions(field.toString(), form));
        } else if (name.equals(QueryOptions.SOURCES)) {
            if (!(value instanceof List<?> sources) || sources.isEmpty()) {
                throw new BadQuery("'sources' must be a list of one or more names. Leave it out for all sources.");
            }
            sources.forEach(source -> options.addSource(scalar(name, source).text()));
        } else {
            options.set(name, scalar(name, value));
        }
    }

    private static Literal scalar(String option, Object value) {
        if (value instanceof Literal literal) {
            return literal;
        }
        throw new BadQuery("The option '%s' has a list or an object in place of a value.".formatted(option));
    }

    /** The value as maps, lists and literals. */
    private static Object plain(JsonValue value) {
        return switch (value.kind()) {
            case NULL -> Literal.NULL;
            case TEXT -> new Literal(Literal.Kind.TEXT, value.text());
            case NUMBER -> new Literal(Literal.Kind.NUMBER, value.text());
            case BOOLEAN -> new Literal(Literal.Kind.BOOLEAN, value.text());
            case ARRAY -> value.children().stream().map(QueryBody::plain).toList();
            case OBJECT -> members(value);
        };
    }

    private static Map<String, Object> members(JsonValue object) {
        Map<String, Object> members = new LinkedHashMap<>();
        for (JsonValue member : object.children()) {
            if (members.put(member.name(), plain(member)) != null) {
                throw new BadQuery("The body has %s twice in one object. Give it once, with all its operators."
                        .formatted(Excerpts.quote(member.name())));
            }
        }
        return members;
    }
}
