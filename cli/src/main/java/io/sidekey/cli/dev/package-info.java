/** The {@code dev} command, and the embedded Kafka and PostgreSQL that it shares with tests and benchmarks. */
@NullMarked
package io.sidekey.cli.dev;

import org.jspecify.annotations.NullMarked;
