/** SQL on a source: installing capture, working the outbox and reading rows. */
@NullMarked
package io.sidekey.sources;

import org.jspecify.annotations.NullMarked;
