/** The projector service: it runs the builds of the catalog, and answers queries from them. */
@NullMarked
package io.sidekey.projector;

import org.jspecify.annotations.NullMarked;
