/** The one encoding of keys as bytes that sort as their values do. */
@NullMarked
package io.sidekey.model.key;

import org.jspecify.annotations.NullMarked;
