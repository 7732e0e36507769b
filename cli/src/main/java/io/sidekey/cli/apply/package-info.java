/** Brings sources and Kafka in line with a configuration. */
@NullMarked
package io.sidekey.cli.apply;

import org.jspecify.annotations.NullMarked;
