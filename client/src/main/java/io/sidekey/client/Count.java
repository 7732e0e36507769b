package io.sidekey.client;

import java.time.Instant;

/** The exact number of a query's entries, reflecting everything committed before {@code asOf}. */
public record Count(long value, Instant asOf) {}
