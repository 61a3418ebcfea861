package dev.mullion.engine.stored.local;

import dev.mullion.engine.access.Audience;
import dev.mullion.engine.access.User;
import dev.mullion.engine.catalog.Catalog;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.TableKeeper;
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
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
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

    private LocalTables(Store store) {
        this.store = store;
    }

    /** Gives the engine the source through which queries read them. */
    public static LocalTables addTo(Engine engine) {
        LocalTables tables = new LocalTables(engine.store());
        engine.addSource(
                new LocalSource(new StoreConvention(Catalog.LOCAL, engine.store(), LAYOUT), tables, engine::catalog));
        return tables;
    }

    /** Where a user saves rows that are computed from these tables. */
    public TableKeeper keeper(User user, List<TableName> origins) {
        List<TableName> roots = origins.stream()
                .flatMap(origin -> origin.source().equals(Catalog.LOCAL)
                        ? find(new Name(origin.table(), true))
                                .orElseThrow(() -> unknown(origin.table()))
                                .origins()
                                .stream()
                        : Stream.of(origin))
                .distinct()
                .toList();
        return new LocalKeeper(this, store, user, roots);
    }

    public synchronized void publish(Name name, UnaryOperator<Audience> change) {
        LocalTable table = find(name).orElseThrow(() -> unknown(name.text()));
        LocalTable.Saved saved = table.saved();
        if (saved == null) {
            throw ErrorCode.INVALID_ARGUMENT.error("local." + table.name()
                    + " is a continuous query's, and is read by whoever may read its tables; publish a view of it");
        }
        LocalTable published = table.with(
                List.of(), new LocalTable.Saved(saved.maker(), change.apply(saved.audience()), saved.policies()));
        change(transaction -> describe(transaction, published));
    }

    /** Commits a transaction that has filled a table, with that table in the place of any of its name. */
    synchronized void commit(Transaction transaction, LocalTable table) {
        Optional<Audience> now =
                find(new Name(table.name(), true)).map(LocalTable::saved).map(LocalTable.Saved::audience);
        if (now.isPresent() && !now.equals(Optional.ofNullable(table.saved()).map(LocalTable.Saved::audience))) {
            throw ErrorCode.BUSY.error(
                    "busy: local." + table.name() + " was published or withdrawn meanwhile; run this again");
        }
        loaded = null;
        describe(transaction, table);
        transaction.commit();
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

    synchronized void drop(Name name) {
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

    Optional<LocalTable> find(Name name) {
        return name.matches(all(), LocalTable::name).stream().findFirst();
    }

    private synchronized boolean make(Sink.Target target, List<TableName> origins) {
        Optional<LocalTable> found = find(new Name(target.table(), true));
        if (found.filter(table -> table.saved() != null).isPresent()) {
            throw ErrorCode.DUPLICATE_NAME.error(
                    "local." + target.table() + " is a table that a user saved; name another");
        }
        if (found.isPresent()) {
            fit(found.get(), target.columns(), origins);
            return false;
        }
        LocalTable table = LocalTable.of(target, origins, null);
        change(transaction -> {
            transaction.update(table.creation());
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
        LocalTable fitted = new LocalTable(table.name(), table.stored(), table.labels(), types, table.origins(), null)
                .with(origins, null);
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
