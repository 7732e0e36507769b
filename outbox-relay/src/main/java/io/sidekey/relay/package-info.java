/** Moves changes from the sources to Kafka. */
@NullMarked
package io.sidekey.relay;

import org.jspecify.annotations.NullMarked;
