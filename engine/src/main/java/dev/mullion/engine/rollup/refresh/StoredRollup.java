package dev.mullion.engine.rollup.refresh;

import dev.mullion.dialects.plan.Column;
import dev.mullion.engine.rollup.state.Definition;
import dev.mullion.engine.rollup.state.Registry;
import dev.mullion.engine.rollup.state.Rollup;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.store.Rows;
import java.util.List;

/** The table {@code rollups.name}: the rows as the last refresh left them. */
public record StoredRollup(Registry registry, Definition definition, long rows) implements RollupTable {
    public static StoredRollup of(Registry registry, Rollup rollup) {
        return new StoredRollup(registry, rollup.definition(), rollup.contents().rows());
    }

    @Override
    public String name() {
        return definition.name();
    }

    @Override
    public List<Column> columns() {
        return definition.selectedColumns();
    }

    @Override
    public Reading read(QueryScope outer) {
        RollupTable.loaded(registry, definition);
        return (transaction, scope) ->
                "SELECT " + Rows.names(definition.labels().size()) + " FROM " + definition.storage();
    }
}
