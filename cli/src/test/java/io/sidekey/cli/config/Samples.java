package io.sidekey.cli.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import java.util.List;
import java.util.Map;

final class Samples {
    private Samples() {}

    static Configuration parse(String text) {
        return parse(text, Map.of());
    }

    static Configuration parse(String text, Map<String, String> environment) {
        return Configuration.parse("f", text, environment);
    }

    static List<String> problems(String text) {
        return problems(() -> parse(text));
    }

    static List<String> problems(Runnable call) {
        SidekeyException failure = catchThrowableOfType(SidekeyException.class, call::run);
        assertThat(failure).isNotNull().hasNoCause();
        assertThat(failure.code()).isEqualTo(ErrorCode.INVALID_CONFIGURATION);
        return failure.getMessage().lines().toList();
    }
}
