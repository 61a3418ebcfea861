package dev.mullion.connectors.jdbc.postgresql;

import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.connectors.jdbc.driver.ResultSetCursor;
import dev.mullion.connectors.jdbc.driver.RowCursor;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.source.KeyedText;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Fetches rows that are likely to be few. Keys go as parameters, so that the server plans a look-up only once. */
final class PostgreSqlLookUp {
    /** What the server says of a statement that it has forgotten, or whose table's columns have changed since. */
    private static final Set<String> STALE = Set.of("26000", "0A000");

    private PostgreSqlLookUp() {}

    /** One round trip then begins the read-only transaction, fetches every row, and ends the transaction. */
    static String inOneTrip(String query) {
        return query + "; ROLLBACK";
    }

    /** Empty if the query must be run in the usual way. */
    static Optional<RowCursor> run(Driver driver, Connection connection, KeyedText query, List<ResultOutput> outputs)
            throws SQLException {
        // The driver would take an operator with a question mark for a parameter.
        if (query.keys().isEmpty() || query.pieces().stream().anyMatch(piece -> piece.contains("?"))) {
            try (Statement statement = driver.statement(connection, true)) {
                statement.execute(limited(query.text()));
                return ifWhole(driver, statement, outputs);
            }
        }
        try (PreparedStatement statement = connection.prepareStatement(limited(String.join("?", query.pieces())))) {
            for (int place = 0; place < query.keys().size(); place++) {
                statement.setLong(place + 1, query.keys().get(place));
            }
            statement.execute();
            return ifWhole(driver, statement, outputs);
        } catch (SQLException failure) {
            if (!STALE.contains(String.valueOf(failure.getSQLState()))) {
                throw failure;
            }
            connection.rollback();
            return Optional.empty();
        }
    }

    private static String limited(String query) {
        return inOneTrip("SELECT * FROM (" + query + ") found LIMIT " + Batch.MAX_ROWS);
    }

    /** A batch that is full has not seen the end, so one that has was not cut by the limit. */
    private static Optional<RowCursor> ifWhole(Driver driver, Statement executed, List<ResultOutput> outputs)
            throws SQLException {
        RowCursor rows = new ResultSetCursor(driver, executed.getResultSet(), outputs);
        Batch batch = rows.next(() -> false);
        return rows.ended() ? Optional.of(new RowCursor.Single(batch)) : Optional.empty();
    }
}
