package dev.mullion.engine.stored.local;

import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.store.StoreSource;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.function.Supplier;

/** The source {@code local}, as one user sees it: a table is there if they may read all that it was computed from. */
final class LocalSource extends StoreSource {
    private final Store store;
    private final LocalTables tables;
    private final Supplier<Catalog> catalog;
    private final User user;

    LocalSource(Store store, LocalTables tables, Supplier<Catalog> catalog, User user) {
        super(Catalog.LOCAL, store, LocalTables.LAYOUT);
        this.store = store;
        this.tables = tables;
        this.catalog = catalog;
        this.user = user;
    }

    @Override
    public LocalSource as(User viewer) {
        return new LocalSource(store, tables, catalog, viewer);
    }

    @Override
    public List<String> tables(String schema) {
        return tables.all().stream()
                .filter(this::isVisible)
                .map(LocalTable::name)
                .toList();
    }

    @Override
    public SourceTable table(String schema, String name) {
        return tables.all().stream()
                .filter(table -> table.name().equals(name) && isVisible(table))
                .findFirst()
                .orElseThrow(() -> LocalTables.unknown(name));
    }

    private boolean isVisible(LocalTable table) {
        return user.admin() || table.origins().stream().allMatch(this::isGranted);
    }

    private boolean isGranted(TableName origin) {
        Catalog seen = catalog.get().as(user);
        return seen.configured().stream().anyMatch(source -> source.name().equals(origin.source()))
                && seen.mayRead(origin);
    }
}
