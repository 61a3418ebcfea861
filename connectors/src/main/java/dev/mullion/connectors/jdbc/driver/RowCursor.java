package dev.mullion.connectors.jdbc.driver;

import dev.mullion.engine.batch.Batch;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;

/** A running statement's rows. */
public interface RowCursor {
    /** Rows that have all been read already. */
    record Single(Batch rows) implements RowCursor {
        @Override
        public Batch next(BooleanSupplier stopped) {
            return rows;
        }

        @Override
        public boolean ended() {
            return true;
        }
    }

    /**
     * The next rows; none only if it has ended or was stopped. Not called once {@link #ended}.
     *
     * @param stopped whether to give up on the rest of the batch
     */
    Batch next(BooleanSupplier stopped) throws SQLException;

    /** Whether the last row has been given. */
    boolean ended();

    /** Whether the connection can do nothing else until the rest has been read. */
    default boolean blocksConnection() {
        return false;
    }

    /** Frees what closing the statement does not. */
    default void close() throws SQLException {}
}
