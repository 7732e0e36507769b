package io.sidekey.projector.status;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a projector knows of one build.
 *
 * @param asOf null unless all of its partitions can answer
 */
public record BuildHealth(@Nullable Instant asOf, @Nullable String problem) {}
