package io.sidekey.tests.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sidekey.cli.dev.Ports;
import io.sidekey.model.SidekeyException;
import io.sidekey.tests.harness.Database;
import io.sidekey.tests.harness.Deployment;
import io.sidekey.tests.harness.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each refusal names its cause and the way out, and shows no password. */
class ApplyRefusalsIT {
    @RegisterExtension
    final Deployment deployment =
            Deployment.withShards(1).onEveryShard(ApplyIT.MOVIES).configure(ApplyIT.DEFINITIONS);

    private final Database shard = deployment.shard(0);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ALTER TABLE movies DROP CONSTRAINT movies_pkey | has no primary key | ADD PRIMARY KEY
            ALTER TABLE movies DROP CONSTRAINT movies_pkey, ADD PRIMARY KEY (id) DEFERRABLE | is deferrable | ADD PRIMARY KEY (id).
            ALTER TABLE movies SET UNLOGGED | is unlogged | SET LOGGED
            CREATE TABLE shorts () INHERITS (movies) | public.shorts inherits | its own entity
            ALTER TABLE movies RENAME TO films; CREATE VIEW movies AS TABLE films | not an ordinary table | Name the table
            """)
    void aTableThatCannotBeCapturedIsRefused(String alteration, String cause, String fix) {
        shard.execute(alteration);
        assertRefused("Source 'shard0'", cause, fix);
    }

    @Test
    void eachMissingPrivilegeIsNamedWithTheStatementThatGrantsIt() throws Exception {
        String role = Setup.connectAsNewRole(deployment, shard);
        String owner = shard.name() + "_owner";
        shard.execute("""
                CREATE ROLE %1$s;
                ALTER TABLE movies OWNER TO %1$s, ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
                REVOKE ALL ON SCHEMA public FROM PUBLIC;
                REVOKE ALL ON DATABASE %2$s FROM PUBLIC""".formatted(owner, shard.name()));
        for (String grant : new String[] {
            "GRANT CONNECT ON DATABASE " + shard.name() + " TO " + role,
            "GRANT CREATE ON DATABASE " + shard.name() + " TO " + role,
            "GRANT " + owner + " TO " + role,
            "GRANT USAGE ON SCHEMA public TO " + role,
            "ALTER ROLE " + role + " BYPASSRLS"
        }) {
            assertRefused(grant.startsWith("GRANT CONNECT") ? "GRANT CONNECT" : grant);
            shard.execute(grant);
        }
        assertThat(Setup.apply(deployment)).contains("ALTER ROLE " + role + " REPLICATION", "Applied.");
    }

    @Test
    void twoSourcesOnOneDatabaseAreRefusedByName() throws Exception {
        Setup.edit(deployment, "sources:\n", "sources:\n  twin: {url: \"%s\"}\n".formatted(shard.url()));
        assertRefused("'twin' and 'shard0' are the same database");
    }

    @Test
    void aSecondNamespaceOnOneDatabaseIsRefusedByName() throws Exception {
        Setup.apply(deployment);
        Setup.edit(deployment, "namespace: " + deployment.namespace(), "namespace: second");
        assertRefused("already source 'shard0' of namespace '" + deployment.namespace() + "'");
    }

    @Test
    void anUnreachablePostgresIsNamed() throws Exception {
        String address = Ports.LOOPBACK + ":" + Ports.free();
        Setup.edit(deployment, shard.url(), "postgresql://app:%s@%s/shop".formatted(Setup.PASSWORD, address));
        assertRefused("Source 'shard0' cannot be reached", address, "Start the database");
    }

    @Test
    void anUnreachableKafkaIsNamed() throws Exception {
        String address = Ports.LOOPBACK + ":" + Ports.free();
        Setup.edit(
                deployment,
                deployment.kafka().bootstrapServers() + "\"",
                address + "\", default.api.timeout.ms: 500, request.timeout.ms: 500");
        assertThat(errorOfCommand(1)).contains("Kafka at " + address, "kafka.bootstrap.servers");
    }

    @Test
    void aWrongPasswordIsNamedAndNotShown() throws Exception {
        String role = Setup.connectAsNewRole(deployment, shard);
        shard.execute("ALTER ROLE " + role + " PASSWORD 'another'");
        assertThat(errorOfCommand(1)).contains("Source 'shard0' refused the login", "user and password");
    }

    @Test
    void aWrongColumnExitsTwoWithTheFileTheLineAndTheNearestName() throws Exception {
        Setup.edit(deployment, "[genre]", "[gnere]");
        assertThat(errorOfCommand(2)).contains("sidekey.yaml:10:", "no column 'gnere'", "'genre'");
    }

    private void assertRefused(String... phrases) {
        assertThatThrownBy(() -> Setup.plan(deployment).close())
                .isInstanceOf(SidekeyException.class)
                .hasMessageContainingAll(phrases)
                .hasMessageNotContaining(Setup.PASSWORD);
    }

    /** Being the only line of output, it is no stack trace. */
    private String errorOfCommand(int exitCode) {
        Outcome outcome = deployment.run("apply").assertExit(exitCode);
        assertThat(outcome.stdout()).isEmpty();
        assertThat(outcome.stderr()).hasLineCount(1).doesNotContain(Setup.PASSWORD);
        return outcome.stderr();
    }
}
