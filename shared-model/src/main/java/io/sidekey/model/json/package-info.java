/** Users' JSON, read without losing a digit or a spelling. */
@NullMarked
package io.sidekey.model.json;

import org.jspecify.annotations.NullMarked;
