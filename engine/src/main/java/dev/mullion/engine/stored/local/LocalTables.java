package dev.mullion.engine.stored.local;

import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.store.StoreConvention;
import dev.mullion.engine.store.StoreLayout;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.StoredJson;
import dev.mullion.engine.store.StoredTypes;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The tables of {@code local}. Thread-safe. */
public final class LocalTables {
    static final StoreLayout LAYOUT = new StoreLayout(
            "local",
            "CREATE TABLE local_tables (name VARCHAR NOT NULL, description VARCHAR NOT NULL)",
            "CREATE TABLE local_marks (name VARCHAR NOT NULL, writer VARCHAR NOT NULL, mark VARCHAR NOT NULL)");

    private final Store store;
    private @Nullable List<LocalTable> loaded; // guarded by this

    public LocalTables(Store store) {
        this.store = store;
    }

    /** The source through which queries read them. */
    public Source.BuiltIn source(Supplier<Catalog> catalog) {
        return new LocalSource(new StoreConvention(Catalog.LOCAL, store, LAYOUT), this, catalog);
    }

    /** A sink for rows that are computed from these tables, which then decide who may read them. */
    public Sink sink(List<TableName> origins) {
        return new Sink() {
            @Override
            public boolean prepare(Sink.Target target) {
                return make(target, origins);
            }

            @Override
            public Write begin(Sink.Target target, String writer, QueryScope scope) {
                LocalTable table = find(new Name(target.table(), true)).orElseThrow(() -> unknown(target.table()));
                return LocalWrite.begin(store, table, target.columns(), writer, scope);
            }

            @Override
            public void forget(Sink.Target target, String writer) {
                store.write(
                        LAYOUT, transaction -> transaction.update("DELETE FROM local_marks WHERE writer = ?", writer));
            }
        };
    }

    /** The table's name as it is stored, if there is such a table. */
    public Optional<String> spelling(Name name) {
        return find(name).map(LocalTable::name);
    }

    public synchronized void drop(Name name) {
        LocalTable table = find(name).orElseThrow(() -> unknown(name.text()));
        change(transaction -> {
            transaction.update("DROP TABLE " + table.stored());
            transaction.update("DELETE FROM local_tables WHERE name = ?", table.name());
            transaction.update("DELETE FROM local_marks WHERE name = ?", table.name());
        });
    }

    synchronized List<LocalTable> all() {
        if (loaded == null && store.exists()) {
            loaded = store.read(
                            LAYOUT,
                            transaction -> transaction.query(
                                    "SELECT description FROM local_tables ORDER BY name",
                                    row -> StoredJson.read(row.getString(1), LocalTable.class)))
                    .orElse(List.of());
        }
        return loaded == null ? List.of() : loaded;
    }

    static MullionException unknown(String name) {
        return ErrorCode.UNKNOWN_TABLE.error("unknown table local." + name);
    }

    private Optional<LocalTable> find(Name name) {
        return name.matches(all(), LocalTable::name).stream().findFirst();
    }

    private synchronized boolean make(Sink.Target target, List<TableName> origins) {
        Optional<LocalTable> found = find(new Name(target.table(), true));
        if (found.isPresent()) {
            fit(found.get(), target.columns(), origins);
            return false;
        }
        List<RelDataType> types = Each.map(target.columns(), Column::type);
        LocalTable table = new LocalTable(
                target.table(),
                "local_" + UUID.randomUUID().toString().replace("-", ""),
                Each.map(target.columns(), Column::name),
                Each.map(types, Types::name),
                origins);
        change(transaction -> {
            transaction.update("CREATE TABLE " + table.stored() + " (" + StoreRows.definitions(types) + ")");
            describe(transaction, table);
        });
        return true;
    }

    /** The types of a file or a collection are those of its values so far, so a column of numbers grows with them. */
    private void fit(LocalTable table, List<Column> written, List<TableName> origins) {
        List<String> types = new ArrayList<>(table.types());
        for (Column column : written) {
            int index = table.indexOf(column.name());
            types.set(index, Types.name(holding(table, table.type(index), column)));
        }
        LocalTable fitted = new LocalTable(
                table.name(),
                table.stored(),
                table.labels(),
                types,
                Stream.concat(table.origins().stream(), origins.stream())
                        .distinct()
                        .toList());
        if (fitted.equals(table)) {
            return;
        }
        change(transaction -> {
            StoredTypes.alter(
                    transaction,
                    table.stored(),
                    Each.map(table.types(), StoreRows::type),
                    Each.map(types, StoreRows::type));
            describe(transaction, fitted);
        });
    }

    private static RelDataType holding(LocalTable table, RelDataType stored, Column written) {
        return StoredTypes.holding(stored, written.type())
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH.error(
                        "column " + written.name() + " of local." + table.name() + " is " + Types.shortName(stored)
                                + ", which does not hold " + Types.shortName(written.type())));
    }

    private static void describe(Transaction transaction, LocalTable table) {
        transaction.update("DELETE FROM local_tables WHERE name = ?", table.name());
        transaction.update("INSERT INTO local_tables VALUES (?, ?)", table.name(), StoredJson.write(table));
    }

    private synchronized void change(Consumer<Transaction> work) {
        // A failed commit may or may not have reached the disk.
        loaded = null;
        store.write(LAYOUT, work);
    }
}
