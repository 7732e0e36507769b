/** The commands, and the wiring of the services. */
@NullMarked
package io.sidekey.cli;

import org.jspecify.annotations.NullMarked;
