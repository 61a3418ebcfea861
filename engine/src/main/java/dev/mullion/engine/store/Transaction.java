package dev.mullion.engine.store;

import dev.mullion.engine.duckdb.DuckDbInternals;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One snapshot of the store, for one thread. Closing it undoes whatever was not committed. */
public final class Transaction implements AutoCloseable {
    /** Makes a value of the row that a result stands on. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final Connection connection;
    private final Function<SQLException, MullionException> failures;
    private volatile QueryScope stopper = new QueryScope();

    Transaction(Connection connection, Function<SQLException, MullionException> failures) {
        this.connection = connection;
        this.failures = failures;
    }

    /** Runs a statement, and gives the number of rows that it changed. */
    public long update(String sql, @Nullable Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters)) {
            statement.execute();
            return Math.max(0, statement.getLargeUpdateCount());
        } catch (SQLException failure) {
            throw failure(failure);
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) {
        try (PreparedStatement statement = prepare(sql, parameters);
                ResultSet rows = statement.executeQuery()) {
            List<T> values = new ArrayList<>();
            while (rows.next()) {
                values.add(reader.read(rows));
            }
            return values;
        } catch (SQLException failure) {
            throw failure(failure);
        }
    }

    /** Returns once the changes are on disk. A later statement begins a new snapshot, with the same temporary tables. */
    public void commit() {
        try {
            connection.commit();
        } catch (SQLException failure) {
            throw failure(failure);
        }
    }

    /**
     * Has cancelling the scope stop whatever statement is running, until the registration is closed. That statement
     * fails with the scope's reason.
     */
    public QueryScope.Registration stoppedBy(QueryScope scope) {
        stopper = scope;
        return scope.onCancelRepeatedly(() -> DuckDbInternals.interrupt(connection));
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException failure) {
            LoggerFactory.getLogger(Transaction.class).debug("Could not close a connection to the store", failure);
        }
    }

    void rollback() {
        try {
            connection.rollback();
        } catch (SQLException failure) {
            throw failure(failure);
        }
    }

    Connection connection() {
        return connection;
    }

    MullionException failure(SQLException cause) {
        // Asked in any case, so that the store learns of a fatal error.
        MullionException own = failures.apply(cause);
        return stopper.reason().orElse(own);
    }

    private PreparedStatement prepare(String sql, @Nullable Object... parameters) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql);
        for (int index = 0; index < parameters.length; index++) {
            statement.setObject(index + 1, parameters[index]);
        }
        return statement;
    }
}
