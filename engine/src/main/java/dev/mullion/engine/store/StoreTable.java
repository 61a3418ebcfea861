package dev.mullion.engine.store;

import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.SourceTable;

/** A table whose rows come from the store. A {@link StoreConvention} runs the plans over it. */
public interface StoreTable extends SourceTable {
    /** One query's use of the table. */
    interface Reading {
        /** A query that gives the columns in order. May first fill temporary tables of the transaction. */
        String query(Transaction transaction, QueryScope scope);
    }

    /** Called before the query's snapshot is taken.  */
    Reading read(QueryScope scope);

    /** Whether its reading may query other sources. */
    default boolean readsSources() {
        return false;
    }
}
