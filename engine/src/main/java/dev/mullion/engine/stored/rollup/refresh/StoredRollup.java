package dev.mullion.engine.stored.rollup.refresh;

import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import dev.mullion.plan.Column;
import java.util.List;

/** The table {@code rollups.name}: the rows as the last refresh left them. */
public record StoredRollup(RollupRegistry registry, RollupDefinition definition, long rows) implements RollupTable {
    public static StoredRollup of(RollupRegistry registry, Rollup rollup) {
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
                "SELECT " + StoreRows.names(definition.labels().size()) + " FROM " + definition.storage();
    }
}
