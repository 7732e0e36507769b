package io.sidekey.cli.apply;

import io.sidekey.cli.config.Tables;
import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.definition.Column;
import io.sidekey.model.definition.TableName;
import io.sidekey.model.settings.SourceSettings;
import io.sidekey.sources.Fitness;
import io.sidekey.sources.Source;
import io.sidekey.sources.SourceTables;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One connection to each source. */
final class Connections implements Tables, AutoCloseable {
    private final Map<String, Source> sources = new LinkedHashMap<>();

    void open(List<SourceSettings> all) {
        Map<String, String> namesByDatabase = new HashMap<>();
        for (SourceSettings settings : all) {
            Source source = Source.connect(settings);
            sources.put(settings.name(), source);
            String other = namesByDatabase.put(Fitness.identity(source), settings.name());
            if (other != null) {
                throw new SidekeyException(
                        ErrorCode.INVALID_CONFIGURATION,
                        "Sources '%s' and '%s' are the same database. Give each source a database of its own, or list it once."
                                .formatted(other, settings.name()));
            }
        }
    }

    Collection<Source> all() {
        return sources.values();
    }

    @Override
    public @Nullable List<Column> columns(String source, TableName table) {
        return SourceTables.columns(Objects.requireNonNull(sources.get(source)), table);
    }

    @Override
    public List<TableName> tables(String source) {
        return SourceTables.names(Objects.requireNonNull(sources.get(source)));
    }

    @Override
    public void close() {
        sources.values().forEach(Source::close);
    }
}
