package dev.mullion.connectors.jdbc.duckdb;

import dev.mullion.connectors.jdbc.driver.DeclarationQueries;
import dev.mullion.connectors.jdbc.driver.Driver;
import dev.mullion.connectors.jdbc.driver.JdbcAddress;
import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.connectors.jdbc.driver.RowCursor;
import dev.mullion.engine.duckdb.DuckDbInternals;
import dev.mullion.engine.duckdb.JavaRoutines;
import dev.mullion.engine.source.SnapshotSharing;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A DuckDB file, in an instance apart from the executor's. */
public record DuckDbDriver(JdbcAddress address) implements Driver {
    @Override
    public Connection connect() throws SQLException {
        String[] parts = address.rest().split(";", 2);

        String path = isInMemory() ? parts[0] : address.existingFile(parts[0]).toString();
        Connection connection = address.connect(
                "org.duckdb.DuckDBDriver",
                "jdbc:duckdb:" + path + (parts.length > 1 ? ";" + parts[1] : ""),
                Map.of(
                        "duckdb.read_only", Boolean.toString(sharing() == SnapshotSharing.UNCHANGING),
                        "jdbc_stream_results", "true",
                        "autoinstall_known_extensions", "false"));
        try {
            JavaRoutines.ensure(connection);
            return connection;
        } catch (SQLException failure) {
            connection.close();
            throw failure;
        }
    }

    @Override
    public RowCursor execute(Connection connection, Statement unused, String query, List<ResultOutput> outputs)
            throws SQLException {
        return new DuckDbCursor(connection, query, ResultOutput.types(outputs));
    }

    @Override
    public void stop(Connection connection, Statement statement) {
        DuckDbInternals.interrupt(connection);
    }

    /** No process can write to a file that one has open read-only. */
    @Override
    public SnapshotSharing sharing() {
        return isInMemory() || address.writable() ? SnapshotSharing.ONE_CONNECTION : SnapshotSharing.UNCHANGING;
    }

    private boolean isInMemory() {
        return address.rest().matches("(?s)(;.*|:?memory:.*)?");
    }

    @Override
    public Optional<DeclarationQueries> declarationQueries() {
        return Optional.of(new DeclarationQueries("""
SELECT schema_name, table_name, constraint_index, constraint_name, constraint_type[1], constraint_column_names[place],
  schema_name, referenced_table, referenced_column_names[place], 'NO ACTION', 'NO ACTION'
FROM duckdb_constraints(), generate_subscripts(constraint_column_names, 1) AS places (place)
WHERE database_name = current_database() AND constraint_type IN ('PRIMARY KEY', 'UNIQUE', 'FOREIGN KEY') ORDER BY place""", """
SELECT schema_name, table_name, column_name, comment FROM (
  SELECT database_name, schema_name, table_name, column_name, comment FROM duckdb_columns()
  UNION ALL SELECT database_name, schema_name, table_name, NULL, comment FROM duckdb_tables()
  UNION ALL SELECT database_name, schema_name, view_name, NULL, comment FROM duckdb_views())
WHERE database_name = current_database() AND comment IS NOT NULL"""));
    }
}
