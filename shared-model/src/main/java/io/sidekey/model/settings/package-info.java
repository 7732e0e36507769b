/** Connections and deployment settings: all that a service takes from its own file. */
@NullMarked
package io.sidekey.model.settings;

import org.jspecify.annotations.NullMarked;
