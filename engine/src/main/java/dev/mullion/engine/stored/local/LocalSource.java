package dev.mullion.engine.stored.local;

import com.google.common.collect.Maps;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.source.TableSchema;
import dev.mullion.engine.store.StoreConvention;
import dev.mullion.plan.Each;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The source {@code local}. A user sees a table if they may read all that it was computed from. */
record LocalSource(StoreConvention convention, LocalTables stored, Supplier<Catalog> catalog)
        implements Source.BuiltIn {
    @Override
    public TableSchema tables(User user) {
        Map<String, LocalTable> visible = Maps.uniqueIndex(
                Each.filter(
                        stored.all(),
                        table -> user.admin() || table.origins().stream().allMatch(origin -> isGranted(origin, user))),
                LocalTable::name);
        return TableSchema.of(visible.keySet(), name -> Objects.requireNonNull(visible.get(name)));
    }

    private boolean isGranted(TableName origin, User user) {
        Catalog seen = catalog.get().as(user);
        return seen.configured().stream().anyMatch(source -> source.name().equals(origin.source()))
                && seen.mayRead(origin);
    }
}
