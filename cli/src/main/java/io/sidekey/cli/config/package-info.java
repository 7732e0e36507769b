/** Reads and checks {@code sidekey.yaml}, and resolves its definitions against the sources' tables. */
@NullMarked
package io.sidekey.cli.config;

import org.jspecify.annotations.NullMarked;
