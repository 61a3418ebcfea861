package dev.mullion.connectors.jdbc.duckdb;

import dev.mullion.connectors.jdbc.driver.RowCursor;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.duckdb.ChunkReader;
import dev.mullion.engine.duckdb.VectorBridge;
import dev.mullion.plan.Each;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.calcite.rel.type.RelDataType;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBPreparedStatement;

/** Reads DuckDB by chunk, as the executor does. Its JDBC result set hides errors, and shifts times and early dates. */
final class DuckDbCursor implements RowCursor {

    private final List<RelDataType> types;
    private final PreparedStatement statement;
    private final DuckDBChunkedResult result;
    private final ChunkReader chunks;
    private boolean ended;

    DuckDbCursor(Connection connection, String query, List<RelDataType> types) throws SQLException {
        this.types = types;
        statement = connection.prepareStatement(types.isEmpty() ? query : carried(query, types));
        try {
            result = statement.unwrap(DuckDBPreparedStatement.class).query();
        } catch (SQLException | RuntimeException failure) {
            statement.close();
            throw failure;
        }
        chunks = new ChunkReader(result, types);
    }

    @Override
    public Batch next(BooleanSupplier stopped) throws SQLException {
        Batch batch = chunks.next();
        ended = batch == null;
        return batch == null ? new Batch(types) : batch;
    }

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public void close() throws SQLException {
        try (statement) {
            result.close();
        }
    }

    private static String carried(String query, List<RelDataType> types) {
        List<String> names = Each.index(types.size(), SqlWriter::columnName);
        String columns = String.join(
                ", ", Each.index(types.size(), index -> VectorBridge.toCarried(names.get(index), types.get(index))));
        return "SELECT " + columns + " FROM (" + query + ") result (" + String.join(", ", names) + ")";
    }
}
