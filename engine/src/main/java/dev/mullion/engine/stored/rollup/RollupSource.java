package dev.mullion.engine.stored.rollup;

import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.store.StoreConvention;
import dev.mullion.engine.stored.rollup.refresh.LiveRollup;
import dev.mullion.engine.stored.rollup.refresh.RollupQueries;
import dev.mullion.engine.stored.rollup.refresh.StoredRollup;
import dev.mullion.engine.stored.rollup.state.Rollup;
import dev.mullion.engine.stored.rollup.state.RollupDefinition;
import dev.mullion.engine.stored.rollup.state.RollupRegistry;
import dev.mullion.plan.SourceTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** The source {@code rollups}. A user sees a rollup if they may read the whole of every table under it. */
record RollupSource(RollupQueries queries, StoreConvention convention) implements Source.BuiltIn {
    RollupSource(RollupQueries queries) {
        this(
                queries,
                new StoreConvention(RollupDefinition.SOURCE, queries.engine().store(), RollupRegistry.LAYOUT));
    }

    @Override
    public TableSchema tables(User user) {
        Map<String, Supplier<SourceTable>> tables = new LinkedHashMap<>();
        for (Rollup rollup : visible(user)) {
            tables.putIfAbsent(rollup.name(), () -> StoredRollup.of(queries.registry(), rollup));
            tables.putIfAbsent(
                    rollup.name() + LiveRollup.SUFFIX, () -> LiveRollup.of(queries, rollup, Optional.empty()));
        }
        return TableSchema.of(
                tables.keySet(),
                name -> Objects.requireNonNull(tables.get(name)).get());
    }

    List<Rollup> visible(User user) {
        if (user.admin()) {
            return queries.registry().all();
        }
        Catalog catalog = queries.engine().catalog().as(user);
        Set<TableName> readable = new HashSet<>();
        List<Rollup> visible = new ArrayList<>();
        for (Rollup rollup : queries.registry().all()) {
            if (rollup.definition().tables().stream()
                    .allMatch(table -> readable.contains(table)
                            || (!table.source().equals(RollupDefinition.SOURCE) && catalog.mayReadWhole(table)))) {
                readable.add(rollup.definition().asTable());
                visible.add(rollup);
            }
        }
        return visible;
    }
}
