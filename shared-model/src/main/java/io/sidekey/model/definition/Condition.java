package io.sidekey.model.definition;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One test of one field. {@link ConditionParser} makes them.
 *
 * @param values any number for {@code in}, one boolean for {@code exists}, and otherwise one
 * @param type null if nothing declares the field's type, as inside JSON
 */
public record Condition(
        FieldPath path,
        Operator operator,
        List<Literal> values,
        @Nullable FieldType type) {
    public Condition {
        values = List.copyOf(values);
    }
}
