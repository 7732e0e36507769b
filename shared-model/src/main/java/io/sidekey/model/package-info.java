/** What every module shares: errors, limits and names. */
@NullMarked
package io.sidekey.model;

import org.jspecify.annotations.NullMarked;
