package io.sidekey.cli.config;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts environment variables into a value. What a variable holds is never searched for further variables. */
record Variables(Map<String, String> environment) {
    private static final Pattern REFERENCE =
            Pattern.compile("(?<escape>\\$\\$\\{)|\\$\\{(?:(?<name>[A-Za-z_]\\w*+)(?::-(?<default>[^{}]*+))?})?");

    /** Empty after a problem. */
    Optional<String> substitute(String text, int line, Problems problems) {
        StringBuilder result = new StringBuilder();
        boolean complete = true;
        Matcher reference = REFERENCE.matcher(text);
        while (reference.find()) {
            Optional<String> value = valueOf(reference, line, problems);
            complete &= value.isPresent();
            reference.appendReplacement(result, Matcher.quoteReplacement(value.orElse("")));
        }
        return complete ? Optional.of(reference.appendTail(result).toString()) : Optional.empty();
    }

    /** An empty variable counts as unset, since Compose files and charts often pass one on that way. */
    Optional<String> nonEmpty(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    private Optional<String> valueOf(Matcher reference, int line, Problems problems) {
        if (reference.group("escape") != null) {
            return Optional.of("${");
        }
        String name = reference.group("name");
        if (name == null) {
            problems.add(line, "Write a variable as ${NAME} or ${NAME:-default}. For the characters ${ write $${.");
            return Optional.empty();
        }
        String fallback = reference.group("default");
        if (fallback != null) {
            return Optional.of(nonEmpty(name).orElse(fallback));
        }
        if (!environment.containsKey(name)) {
            problems.add(line, "The environment variable %s is not set. Set it, or write ${%s:-default}.", name, name);
        }
        return Optional.ofNullable(environment.get(name));
    }
}
