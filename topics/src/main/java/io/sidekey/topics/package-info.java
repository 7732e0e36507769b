/** Sidekey's Kafka topics: their names, their settings and the records in them. */
@NullMarked
package io.sidekey.topics;

import org.jspecify.annotations.NullMarked;
