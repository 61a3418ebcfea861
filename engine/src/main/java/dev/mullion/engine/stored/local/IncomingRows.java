package dev.mullion.engine.stored.local;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.store.StoreRows;
import dev.mullion.engine.store.Transaction;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import java.util.List;

/** Rows on their way into a table of {@code local}. They wait in a temporary table that has the writer's own types. */
record IncomingRows(Transaction transaction, List<Column> columns) {
    private static final String INCOMING = "incoming";

    static IncomingRows begin(Transaction transaction, List<Column> columns) {
        transaction.update("CREATE TEMPORARY TABLE " + INCOMING + " ("
                + StoreRows.definitions(Each.map(columns, Column::type)) + ")");
        return new IncomingRows(transaction, columns);
    }

    void add(Batch rows) {
        StoreRows.stage(transaction, INCOMING, rows, new long[0]);
    }

    void copyTo(LocalTable table) {
        String names = Each.text(columns, column -> StoreRows.name(table.indexOf(column.name())));
        transaction.update("INSERT INTO " + table.stored() + " (" + names + ") SELECT * FROM " + INCOMING);
    }
}
