package io.sidekey.cli.config;

import io.sidekey.model.definition.Column;
import io.sidekey.model.definition.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables of the sources, as far as resolving definitions needs them. */
public interface Tables {
    /** Null if the source has no table of exactly this name. */
    @Nullable
    List<Column> columns(String source, TableName table);

    /** Asked only after a table was not found, to find the name that was meant. */
    List<TableName> tables(String source);
}
