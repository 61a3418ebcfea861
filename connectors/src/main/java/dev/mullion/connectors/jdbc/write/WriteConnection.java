package dev.mullion.connectors.jdbc.write;

import dev.mullion.connectors.jdbc.driver.SessionSetup;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.LoggerFactory;

/** A connection that may write, lent for one transaction at a time. Closing it undoes what was not committed. */
public final class WriteConnection implements AutoCloseable {
    private final Connection connection;
    private final SessionSetup setup;
    private final QueryScope scope;
    private final Function<SQLException, MullionException> failures;
    private final Consumer<Boolean> giveBack;
    private boolean sound = true;

    /** Lends the connection; {@code giveBack} is told at the end whether it can be used again. */
    public WriteConnection(
            Connection connection,
            SessionSetup setup,
            QueryScope scope,
            Function<SQLException, MullionException> failures,
            Consumer<Boolean> giveBack) {
        this.connection = connection;
        this.setup = setup;
        this.scope = scope;
        this.failures = failures;
        this.giveBack = giveBack;
    }

    /** Runs a statement, and gives the number of rows that it changed. */
    int update(String sql) {
        try (Statement statement = connection.createStatement()) {
            QueryScope.Registration stop = scope.onCancel(() -> cancel(statement));
            try (stop) {
                scope.check();
                statement.setEscapeProcessing(false);
                statement.execute(sql);
                return statement.getUpdateCount();
            }
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** A short query's rows as text, with NULL as empty. */
    public List<List<String>> ask(String sql, String... parameters) {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int index = 0; index < parameters.length; index++) {
                statement.setString(index + 1, parameters[index]);
            }
            try (ResultSet rows = statement.executeQuery()) {
                List<List<String>> found = new ArrayList<>();
                while (rows.next()) {
                    List<String> row = new ArrayList<>();
                    for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
                        row.add(Objects.requireNonNullElse(rows.getString(column), ""));
                    }
                    found.add(row);
                }
                return found;
            }
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    /** See {@link Writing#load}. */
    boolean load(Writing writing, String table, String columns, BatchStream rows) {
        // Only closing the socket stops a load that waits for its server.
        QueryScope.Registration stop = scope.onCancel(this::abort);
        try (stop) {
            sound = false;
            boolean loaded = writing.load(connection, table, columns, rows);
            sound = true;
            return loaded;
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    private void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException failure) {
            LoggerFactory.getLogger(WriteConnection.class)
                    .debug("Could not end a load: SQLSTATE {}", failure.getSQLState());
        }
    }

    void commit() {
        try {
            connection.commit();
            setup.beginTransaction(connection);
        } catch (SQLException failure) {
            throw failed(failure);
        }
    }

    @Override
    public void close() {
        giveBack.accept(sound && scope.reason().isEmpty());
    }

    private MullionException failed(SQLException failure) {
        sound = false;
        return scope.reason().orElseGet(() -> failures.apply(failure));
    }

    private static void cancel(Statement statement) {
        try {
            statement.cancel();
        } catch (SQLException failure) {
            LoggerFactory.getLogger(WriteConnection.class)
                    .debug("Could not cancel a write: SQLSTATE {}", failure.getSQLState());
        }
    }
}
