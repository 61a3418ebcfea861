package dev.mullion.connectors.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.LoggerFactory;

/** A connection on loan, to be given back or discarded once. */
interface Lease {
    /** The driver's own connection: the pool's wrappers would log a failure's text, and slow every value. */
    Connection connection();

    void giveBack();

    void discard();

    /** Wakes whoever waits on the connection, and ends it. It must still be given back or discarded. */
    default void abort() {
        try {
            connection().abort(Runnable::run);
        } catch (SQLException failure) {
            LoggerFactory.getLogger(Lease.class)
                    .debug("A connection could not be aborted: SQLSTATE {}", failure.getSQLState());
        }
    }
}
