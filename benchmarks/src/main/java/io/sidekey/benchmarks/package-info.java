/** Measures Sidekey's real processes, on their defaults. */
@NullMarked
package io.sidekey.benchmarks;

import org.jspecify.annotations.NullMarked;
