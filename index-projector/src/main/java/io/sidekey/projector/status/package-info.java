/** What operators are told about sources and indexes. */
@NullMarked
package io.sidekey.projector.status;

import org.jspecify.annotations.NullMarked;
