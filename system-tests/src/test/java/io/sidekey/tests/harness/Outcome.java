package io.sidekey.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;

/** How a command ended. */
public record Outcome(int exitCode, String stdout, String stderr) {
    /** Fails, showing all output, unless the command exited with this code. */
    public Outcome assertExit(int expected) {
        assertThat(exitCode).as("exit code after:%n%s%s", stdout, stderr).isEqualTo(expected);
        return this;
    }

    public Outcome assertSuccess() {
        return assertExit(0);
    }

    public JsonNode json() {
        return Http.parse(stdout);
    }
}
