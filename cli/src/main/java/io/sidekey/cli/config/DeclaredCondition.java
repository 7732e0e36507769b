package io.sidekey.cli.config;

import io.sidekey.model.Excerpts;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.condition.ValueMatcher;
import io.sidekey.model.definition.Condition;
import io.sidekey.model.definition.ConditionParser;
import io.sidekey.model.definition.FieldPath;
import io.sidekey.model.definition.FieldType;
import io.sidekey.model.definition.Literal;
import io.sidekey.model.definition.Operator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.resolver.ScalarResolver;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/**
 * One key of an index's {@code where}.
 *
 * @param form what stands after the key, as {@link ConditionParser} takes it
 * @param asText whether it says {@code type: text}
 */
record DeclaredCondition(DeclaredField field, Object form, boolean asText) {
    private static final String TYPE = "type";
    private static final Set<Operator> ORDERING = Set.of(Operator.LT, Operator.LTE, Operator.GT, Operator.GTE);
    private static final ScalarResolver RESOLVER = new CoreSchema().getScalarResolver();

    /** Checks the form at once, so that its problems are reported before a database is asked. */
    static Optional<DeclaredCondition> read(String name, Value value) {
        DeclaredField field = DeclaredField.dotted(value.line(), name);
        Map<String, Value> operands =
                new LinkedHashMap<>(value.isMapping() ? Mapping.of(value).entries() : Map.of());
        boolean asText = Optional.ofNullable(operands.remove(TYPE))
                .flatMap(type -> type.oneOf(List.of("text")))
                .isPresent();
        return (value.isMapping() ? form(operands) : operand(value))
                .map(form -> new DeclaredCondition(field, form, asText))
                .filter(declared ->
                        !declared.resolve(field.path(), null, value.problems()).isEmpty());
    }

    List<Condition> resolve(FieldPath path, @Nullable FieldType type, Problems problems) {
        try {
            List<Condition> conditions = ConditionParser.parse(path, form, type);
            // Making a matcher checks the values against the type.
            conditions.forEach(ValueMatcher::new);
            return conditions;
        } catch (SidekeyException e) {
            problems.add(field.line(), "%s", e.getMessage());
            return List.of();
        }
    }

    /** @param typedInKey whether a key part declares the field's type */
    void checkOrder(Field found, List<Condition> conditions, boolean typedInKey, Problems problems) {
        boolean orders = conditions.stream().map(Condition::operator).anyMatch(ORDERING::contains);
        if (asText && !found.isMisorderedAsText()) {
            problems.add(
                    field.line(),
                    "The condition on %s takes no 'type'. Remove it.",
                    Excerpts.quote(found.path().name()));
        } else if (orders && found.isMisorderedAsText() && !asText && !typedInKey) {
            found.refuseOrder(field.line(), problems);
        }
    }

    private static Optional<Object> form(Map<String, Value> operands) {
        Map<String, Object> form = new LinkedHashMap<>();
        operands.forEach((operator, operand) ->
                operand(operand).ifPresent(found -> form.put(operator.toLowerCase(Locale.ROOT), found)));
        return operands.isEmpty() || !form.isEmpty() ? Optional.of(form) : Optional.empty();
    }

    private static Optional<Object> operand(Value value) {
        if (value.isList()) {
            return Optional.of(value.items().stream()
                    .flatMap(item -> literal(item).stream())
                    .toList());
        }
        return literal(value).map(Object.class::cast);
    }

    private static Optional<Literal> literal(Value value) {
        if (value.isNull()) {
            return Optional.of(Literal.NULL);
        }
        return value.text().map(text -> {
            Tag tag = value.node().getTag();
            // An unquoted variable has the type of what it holds.
            if (value.node() instanceof ScalarNode scalar
                    && scalar.isPlain()
                    && !scalar.getValue().equals(text)) {
                tag = RESOLVER.resolve(text, true);
            }
            if (tag.equals(Tag.BOOL)) {
                return Boolean.parseBoolean(text) ? Literal.TRUE : Literal.FALSE;
            }
            // YAML's other numbers, such as 007 and 0x1F, are more likely codes, and stay as typed.
            boolean number = (tag.equals(Tag.INT) || tag.equals(Tag.FLOAT))
                    && text.matches("[-+]?(0|[1-9]\\d*)?(\\.\\d*)?([eE][-+]?\\d+)?");
            return new Literal(number ? Literal.Kind.NUMBER : Literal.Kind.TEXT, text);
        });
    }
}
