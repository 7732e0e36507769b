package io.sidekey.model.condition;

import io.sidekey.model.SidekeyException;
import io.sidekey.model.definition.Condition;
import io.sidekey.model.definition.FieldType;
import io.sidekey.model.definition.KeyType;
import io.sidekey.model.definition.Literal;
import io.sidekey.model.definition.Operator;
import io.sidekey.model.json.JsonValue;
import io.sidekey.model.key.BadValue;
import io.sidekey.model.key.KeyCodec;
import io.sidekey.model.key.KeyRanges;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Tests a field's JSON value against one condition. Thread-safe.
 *
 * <p>An array meets a condition if any element does, and {@code ne} if no element is equal. Where no type is declared,
 * values compare as numbers if either is one, and values of unlike types are unequal and have no order.
 */
public final class ValueMatcher {
    private static final KeyCodec TEXT = KeyCodec.ascending(FieldType.of(KeyType.TEXT));
    private static final KeyCodec NUMBER = KeyCodec.ascending(FieldType.of(KeyType.NUMBER));
    private static final KeyCodec BOOLEAN = KeyCodec.ascending(FieldType.of(KeyType.BOOLEAN));

    private record Comparison(Set<JsonValue.Kind> stored, KeyCodec codec, KeyRanges matching) {}

    private final Condition condition;
    private final List<Comparison> comparisons = new ArrayList<>();
    private final boolean needsDeclaredOrder;

    /**
     * Encodes the condition's values once.
     *
     * @throws SidekeyException if the condition's values do not suit its type
     */
    public ValueMatcher(Condition condition) {
        this.condition = condition;
        FieldType type = condition.type();
        Operator operator = condition.operator();
        needsDeclaredOrder = type != null
                && EnumSet.of(Operator.LT, Operator.LTE, Operator.GT, Operator.GTE)
                        .contains(operator);
        if (operator == Operator.EXISTS) {
            return;
        }
        if (type != null || operator == Operator.PREFIX) {
            KeyCodec codec = type == null ? TEXT : KeyCodec.ascending(type);
            compare(EnumSet.allOf(JsonValue.Kind.class), codec, Operands.encode(condition, codec));
        } else {
            compareByStoredType();
        }
    }

    public Condition condition() {
        return condition;
    }

    /**
     * Tests a field's value, which is null if the field is absent.
     *
     * @throws BadValue if the answer hangs on where the value sorts in a declared type that it does not have
     */
    public boolean matches(JsonValue value) throws BadValue {
        return switch (condition.operator()) {
            case EXISTS -> value.isNull() == condition.values().contains(Literal.FALSE);
            case NE -> !value.isNull() && !comparisons.isEmpty() && !anyElementMatches(value);
            case EQ, IN, LT, LTE, GT, GTE, PREFIX -> anyElementMatches(value);
        };
    }

    private void compareByStoredType() {
        List<byte[]> texts = new ArrayList<>();
        List<byte[]> numbers = new ArrayList<>();
        List<byte[]> spelledNumbers = new ArrayList<>();
        List<byte[]> flags = new ArrayList<>();
        for (Literal value : condition.values()) {
            switch (value.kind()) {
                case NULL -> {}
                case NUMBER -> numbers.add(Operands.encode(condition, NUMBER, value));
                case BOOLEAN -> flags.add(Operands.encode(condition, BOOLEAN, value));
                case TEXT, UNTYPED -> {
                    texts.add(Operands.encode(condition, TEXT, value));
                    spelledNumbers.addAll(ifItServes(NUMBER, value));
                    flags.addAll(ifItServes(BOOLEAN, value));
                }
            }
        }
        compare(EnumSet.of(JsonValue.Kind.TEXT), TEXT, texts);
        compare(EnumSet.of(JsonValue.Kind.TEXT, JsonValue.Kind.NUMBER), NUMBER, numbers);
        compare(EnumSet.of(JsonValue.Kind.NUMBER), NUMBER, spelledNumbers);
        compare(EnumSet.of(JsonValue.Kind.BOOLEAN), BOOLEAN, flags);
    }

    private static List<byte[]> ifItServes(KeyCodec codec, Literal value) {
        try {
            return List.of(codec.encode(value));
        } catch (BadValue e) {
            return List.of();
        }
    }

    private void compare(Set<JsonValue.Kind> stored, KeyCodec codec, List<byte[]> values) {
        if (!values.isEmpty()) {
            Operator operator = condition.operator() == Operator.NE ? Operator.EQ : condition.operator();
            comparisons.add(new Comparison(stored, codec, KeyRanges.comparing(codec, operator, values)));
        }
    }

    private boolean anyElementMatches(JsonValue value) throws BadValue {
        if (value.kind() == JsonValue.Kind.ARRAY) {
            for (JsonValue element : value.children()) {
                if (anyElementMatches(element)) {
                    return true;
                }
            }
            return false;
        }
        for (Comparison comparison : comparisons) {
            if (comparison.stored().contains(value.kind()) && holds(comparison, value)) {
                return true;
            }
        }
        return false;
    }

    private boolean holds(Comparison comparison, JsonValue value) throws BadValue {
        try {
            byte[] encoded = comparison.codec().encode(value);
            return comparison.matching().contains(encoded, 0, encoded.length);
        } catch (BadValue e) {
            if (needsDeclaredOrder) {
                throw e;
            }
            return false;
        }
    }
}
