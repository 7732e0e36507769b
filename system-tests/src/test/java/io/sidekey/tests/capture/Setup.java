package io.sidekey.tests.capture;

import io.sidekey.cli.apply.Plan;
import io.sidekey.cli.config.Configuration;
import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Deployment;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;

/** Prepares a deployment without starting a process. */
final class Setup {
    static final String PASSWORD = "open-sesame";

    private Setup() {}

    static Plan plan(Deployment deployment) {
        return new Plan(Configuration.load(deployment.configFile(), Map.of()));
    }

    /** Returns what the command would print. */
    static String apply(Deployment deployment) throws InterruptedException {
        StringWriter output = new StringWriter();
        try (Plan plan = plan(deployment)) {
            plan.print(new PrintWriter(output));
            plan.run(Duration.ofMinutes(1), new PrintWriter(output));
        }
        return output.toString();
    }

    static void edit(Deployment deployment, String from, String to) throws IOException {
        Files.writeString(
                deployment.configFile(),
                Files.readString(deployment.configFile()).replace(from, to));
    }

    /** Makes the source connect as a new role with no privileges, whose name is returned. */
    static String connectAsNewRole(Deployment deployment, Database shard) throws IOException {
        String role = shard.name() + "_role";
        shard.execute("CREATE ROLE %s LOGIN PASSWORD '%s'".formatted(role, PASSWORD));
        edit(deployment, shard.url(), shard.url().replaceFirst("//.*@", "//" + role + ":" + PASSWORD + "@"));
        return role;
    }
}
