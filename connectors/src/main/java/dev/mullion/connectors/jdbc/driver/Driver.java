package dev.mullion.connectors.jdbc.driver;

import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.source.KeyedText;
import dev.mullion.engine.source.OpenTransactions;
import dev.mullion.engine.source.SnapshotSharing;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;

/** One JDBC driver's ways, for one source. The defaults are plain JDBC. Making one does no I/O. */
public interface Driver {
    /** Opens a read-only connection, ready for use. A database file that is missing is an error, and is not created. */
    Connection connect() throws SQLException;

    /** Opens a connection to a {@code writable} source that may write. */
    default Connection connectToWrite() throws SQLException {
        Connection connection = connect();
        try {
            connection.setReadOnly(false);
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }

    default Version version(DatabaseMetaData server) throws SQLException {
        return new Version(server.getDatabaseMajorVersion(), server.getDatabaseMinorVersion());
    }

    /** Feature ids that this server cannot take although its dialect and version can, each with the reason. */
    default Map<String, String> disabled(Connection connection) throws SQLException {
        return Map.of();
    }

    /** Empty for a database that has no keys, or no quick way to tell all of them. */
    default Optional<DeclarationQueries> declarationQueries() {
        return Optional.empty();
    }

    default JdbcCatalog metadata() {
        return new JdbcCatalog();
    }

    /** How connections like this one get the settings that the statements make. */
    default SessionSetup setup(Connection connection, List<String> settings) throws SQLException {
        return new SessionSetup(settings, List.of());
    }

    /** Known once a connection has been made. */
    default SnapshotSharing sharing() {
        return SnapshotSharing.NONE;
    }

    /** The statements that begin a transaction all of whose reads see one snapshot. */
    default List<String> beginSnapshot() {
        return List.of("BEGIN");
    }

    /** Fails if what the transaction has read was changed in a way that its snapshot does not hide. */
    default void checkSnapshot(Connection connection) throws SQLException {}

    /** A query that gives the two texts of {@link OpenTransactions}, if any login may run one. */
    default Optional<String> openTransactions() {
        return Optional.empty();
    }

    /** Absent where connections cannot share a snapshot, so that a table must be read by one. */
    default Optional<Snapshots> snapshots() {
        return Optional.empty();
    }

    /**
     * A statement whose rows arrive as they are read.
     *
     * @param few whether the result is known to be small enough to hold whole
     */
    default Statement statement(Connection connection, boolean few) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setFetchSize(Batch.MAX_ROWS);
        return statement;
    }

    /**
     * Runs a query whose rows have no order and are likely to be few, in a way that is quicker for that. Empty if there is
     * no such way or the rows were too many; the statement can then be executed as usual.
     */
    default Optional<RowCursor> lookUp(Statement statement, KeyedText query, List<ResultOutput> outputs)
            throws SQLException {
        return Optional.empty();
    }

    /** A query of the same rows, which have no order, that the database plans so as to give the first of them soon. */
    default String startingSoon(String query) {
        return query;
    }

    /** Runs a query whose columns are these. */
    default RowCursor execute(Connection connection, Statement statement, String query, List<ResultOutput> outputs)
            throws SQLException {
        return new ResultSetCursor(this, statement.executeQuery(query), outputs);
    }

    /** How to read a result's column, counted from 1, as the planned type. */
    default ValueReader reader(ResultSetMetaData result, int column, RelDataType type) throws SQLException {
        return ValueReaders.standard(result.getColumnType(column), column, type);
    }

    /** As {@link #reader}, for a table's column that the result gives as it is stored. */
    default ValueReader storedReader(ResultSetMetaData result, int column, ResultOutput output) throws SQLException {
        return output.isGuessed()
                ? ValueReaders.converting(
                        rows -> rows.getObject(column), new Conversion(output.type(), output.rounding()))
                : reader(result, column, output.type());
    }

    /** Fails if a statement whose rows have all been read gave wrong ones with only a warning. */
    default void checkWarnings(Statement statement) throws SQLException {}

    /** Stops a statement that another thread may be running or reading. The connection is not used again. */
    default void stop(Connection connection, Statement statement) throws SQLException {
        statement.cancel();
    }

    /** Whether closing an unfinished result would read the rest of it, so that it must be stopped instead. */
    default boolean drainsOnClose() {
        return false;
    }
}
