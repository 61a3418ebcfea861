package dev.mullion.engine.stored.local;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.store.Store;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.Transaction;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Column;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One transaction on a table of {@code local}. */
final class LocalWrite implements Sink.Write {
    private final Transaction transaction;
    private final QueryScope.Registration stop;
    private final LocalTable table;
    private final IncomingRows staged;
    private final String writer;

    private LocalWrite(IncomingRows staged, LocalTable table, String writer, QueryScope scope) {
        this.transaction = staged.transaction();
        this.stop = transaction.stoppedBy(scope);
        this.table = table;
        this.staged = staged;
        this.writer = writer;
    }

    static LocalWrite begin(Store store, LocalTable table, List<Column> columns, String writer, QueryScope scope) {
        Transaction transaction = store.begin(LocalTables.LAYOUT);
        try {
            return new LocalWrite(IncomingRows.begin(transaction, columns), table, writer, scope);
        } catch (RuntimeException failure) {
            transaction.close();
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
        staged.add(rows);
    }

    @Override
    public void commit(String mark) {
        staged.copyTo(table);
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
