package io.sidekey.cli.config;

import java.util.List;

/** The value of {@code capture}, {@code fetch} or {@code include}: everything, or the listed fields. */
record Selection(int line, boolean all, List<DeclaredField> fields) {
    static Selection read(Value value) {
        boolean all = value.isWord("all");
        List<Value> items = all ? List.of() : value.items();
        return new Selection(
                value.line(),
                all,
                items.stream()
                        .flatMap(item -> DeclaredField.read(item).stream())
                        .toList());
    }
}
