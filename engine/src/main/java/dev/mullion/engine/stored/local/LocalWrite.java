package dev.mullion.engine.stored.local;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One transaction on a table of {@code local}. Rows pass through a temporary table that has the writer's own types. */
final class LocalWrite implements Sink.Write {
    private static final String INCOMING = "incoming";

    private final Transaction transaction;
    private final QueryScope.Registration stop;
    private final LocalTable table;
    private final List<Column> columns;
    private final String writer;

    private LocalWrite(
            Transaction transaction, LocalTable table, List<Column> columns, String writer, QueryScope scope) {
        this.transaction = transaction;
        this.stop = transaction.stoppedBy(scope);
        this.table = table;
        this.columns = columns;
        this.writer = writer;
    }

    static LocalWrite begin(Store store, LocalTable table, List<Column> columns, String writer, QueryScope scope) {
        LocalWrite write = new LocalWrite(store.begin(LocalTables.LAYOUT), table, columns, writer, scope);
        try {
            write.transaction.update("CREATE TEMPORARY TABLE " + INCOMING + " ("
                    + StoreRows.definitions(Each.map(columns, Column::type)) + ")");
            return write;
        } catch (RuntimeException failure) {
            write.close();
            throw failure;
        }
    }

    @Override
    public Optional<String> mark() {
        return transaction
                .query("SELECT mark FROM local_marks WHERE writer = ?", row -> row.getString(1), writer)
                .stream()
                .findFirst();
    }

    @Override
    public void delete(String column, @Nullable Object from, @Nullable Object to) {
        String micros = "epoch_us(" + stored(column) + ")";
        deleteWhere(stored(column) + " IS NOT NULL"
                + (from == null ? "" : " AND " + micros + " >= " + Ticks.of(from))
                + (to == null ? "" : " AND " + micros + " < " + Ticks.of(to)));
    }

    @Override
    public void deleteNulls(String column) {
        deleteWhere(stored(column) + " IS NULL");
    }

    @Override
    public void deleteAll() {
        deleteWhere("TRUE");
    }

    @Override
    public void insert(Batch rows) {
        StoreRows.stage(transaction, INCOMING, rows, new long[0]);
    }

    @Override
    public void commit(String mark) {
        String names = Each.text(columns, column -> stored(column.name()));
        transaction.update("INSERT INTO " + table.stored() + " (" + names + ") SELECT * FROM " + INCOMING);
        if (transaction.update("UPDATE local_marks SET mark = ? WHERE writer = ?", mark, writer) == 0) {
            transaction.update("INSERT INTO local_marks VALUES (?, ?, ?)", table.name(), writer, mark);
        }
        transaction.commit();
    }

    @Override
    public void close() {
        stop.close();
        transaction.close();
    }

    private void deleteWhere(String condition) {
        transaction.update("DELETE FROM " + table.stored() + " WHERE " + condition);
    }

    private String stored(String column) {
        return StoreRows.name(table.indexOf(column));
    }
}
