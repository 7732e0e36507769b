/** One build as a Kafka Streams application, with its stores. */
@NullMarked
package io.sidekey.projector.build;

import org.jspecify.annotations.NullMarked;
