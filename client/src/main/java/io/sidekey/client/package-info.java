/** Sidekey's Java client: {@link io.sidekey.client.SidekeyClient} reads, and {@link io.sidekey.client.Documents} writes. */
@NullMarked
package io.sidekey.client;

import org.jspecify.annotations.NullMarked;
