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

/** The source {@code local}. A continuous query's table is seen by those who may read all that it was computed from. A
 * saved one is seen by its maker and its audience, unless it could hold what a policy hides from them. */
record LocalSource(StoreConvention convention, LocalTables stored, Supplier<Catalog> catalog)
        implements Source.BuiltIn {
    @Override
    public TableSchema tables(User user) {
        Map<String, LocalTable> visible = Maps.uniqueIndex(
                Each.filter(stored.all(), table -> user.admin() || isVisible(table, user)), LocalTable::name);
        return TableSchema.of(visible.keySet(), name -> Objects.requireNonNull(visible.get(name)));
    }

    private boolean isVisible(LocalTable table, User user) {
        LocalTable.Saved saved = table.saved();
        if (saved == null) {
            return table.origins().stream().allMatch(origin -> isGranted(origin, user));
        }
        boolean own = saved.maker().equals(user.name());
        return (own && saved.policies().equals(LocalKeeper.policiesOf(user)))
                || ((own || saved.audience().includes(user.name()))
                        && table.origins().stream().noneMatch(origin -> mayHide(origin, user)));
    }

    /** A rollup is computed from tables that are not known here. */
    private boolean mayHide(TableName origin, User user) {
        Catalog seen = catalog.get().as(user);
        return origin.source().equals("rollups")
                ? !user.policies().isEmpty() && !seen.mayRead(origin)
                : seen.mayRestrict(origin);
    }

    private boolean isGranted(TableName origin, User user) {
        Catalog seen = catalog.get().as(user);
        return seen.configured().stream().anyMatch(source -> source.name().equals(origin.source()))
                && seen.mayReadWhole(origin);
    }
}
