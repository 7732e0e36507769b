package io.sidekey.model.query;

import io.sidekey.model.definition.Operator;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A random condition, spelled for GET and POST, and evaluated in the plainest way. */
record OracleCondition(OracleField field, Operator operator, List<String> operands) {
    static OracleCondition draw(OracleField field, boolean equality, Random random) {
        List<Operator> operators = equality
                ? List.of(Operator.EQ, Operator.IN)
                : Stream.of(Operator.values())
                        .filter(operator -> operator != Operator.PREFIX || field.hasPrefixes())
                        .toList();
        Operator operator = operators.get(random.nextInt(operators.size()));
        List<String> operands = operator == Operator.EXISTS
                ? List.of(Boolean.toString(random.nextBoolean()))
                : Stream.generate(() -> field.draw(random))
                        .limit(operator == Operator.IN ? random.nextInt(2, 7) : 1)
                        .toList();
        return new OracleCondition(field, operator, operands);
    }

    String parameters() {
        String name = operator == Operator.IN ? field.name() : field.name() + "." + operator.wireName();
        return operands.stream().map(operand -> name + "=" + operand).collect(Collectors.joining("&"));
    }

    String jsonMember() {
        String operand = switch (operator) {
            case IN -> operands.stream().map(field::json).toList().toString();
            case EXISTS -> operands.get(0);
            default -> field.json(operands.get(0));
        };
        return "'%s':%s".formatted(operator.wireName(), operand);
    }

    /** Takes null, one value, or an array's elements. */
    boolean holds(List<String> values) {
        if (operator == Operator.EXISTS) {
            return (values != null) == Boolean.parseBoolean(operands.get(0));
        }
        return values != null
                && (operator == Operator.NE
                        ? values.stream().allMatch(this::holdsFor)
                        : values.stream().anyMatch(this::holdsFor));
    }

    private boolean holdsFor(String value) {
        return operands.stream().anyMatch(operand -> {
            int order = field.order().compare(value, operand);
            return switch (operator) {
                case NE -> order != 0;
                case LT -> order < 0;
                case LTE -> order <= 0;
                case GT -> order > 0;
                case GTE -> order >= 0;
                case PREFIX -> field.startsWith(value, operand);
                default -> order == 0;
            };
        });
    }
}
