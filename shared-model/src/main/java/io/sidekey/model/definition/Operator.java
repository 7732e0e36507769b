package io.sidekey.model.definition;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** How a condition compares a field with its values. */
public enum Operator {
    EQ,
    NE,
    LT,
    LTE,
    GT,
    GTE,
    IN,
    PREFIX,
    EXISTS;

    public String wireName() {
        return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<Operator> named(String wireName) {
        return Arrays.stream(values())
                .filter(operator -> operator.wireName().equals(wireName))
                .findAny();
    }

    public static List<String> wireNames() {
        return Arrays.stream(values()).map(Operator::wireName).toList();
    }
}
