package dev.mullion.connectors.jdbc.postgresql;

import dev.mullion.connectors.jdbc.driver.ResultOutput;
import dev.mullion.connectors.jdbc.driver.RowCursor;
import dev.mullion.engine.batch.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.apache.calcite.rel.type.RelDataType;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyManager;
import org.postgresql.copy.CopyOut;
import org.postgresql.jdbc.PgResultSet;
import org.postgresql.util.ByteConverter;

/**
 * Reads PostgreSQL through binary COPY. The server sends rows without waiting to be asked, and may use its parallel
 * workers, neither of which it does for a statement with a fetch size.
 */
final class CopyCursor implements RowCursor {
    /** A signature of 11 bytes, flags, and the length of an extension. */
    private static final int HEADER_BYTES = 19;

    private static final int EARLY_BATCHES = 4;

    private final CopyOut copy;
    private final CopyDecoder decoder;
    private final List<RelDataType> types;
    private long batches;
    private boolean begun;
    private boolean ended;

    private CopyCursor(CopyOut copy, CopyDecoder decoder, List<RelDataType> types) {
        this.copy = copy;
        this.decoder = decoder;
        this.types = types;
    }

    /** Whether the server has binary COPY, as not all that speak PostgreSQL's protocol do. Needs auto-commit. */
    static boolean works(Connection connection) {
        try {
            copier(connection).copyOut(statement("SELECT 1"), OutputStream.nullOutputStream());
            return true;
        } catch (SQLException | IOException refused) {
            return false;
        }
    }

    /** Starts the query, unless a column needs converting. */
    static Optional<RowCursor> open(
            Connection connection, Statement statement, String query, List<ResultOutput> outputs) throws SQLException {
        // COPY does not tell its types. The locks that this takes keep them as they are until the transaction ends.
        List<Integer> oids = new ArrayList<>();
        try (ResultSet none = statement.executeQuery("SELECT * FROM (" + query + ") described WHERE FALSE")) {
            for (int column = 1; column <= outputs.size(); column++) {
                oids.add(none.unwrap(PgResultSet.class).getColumnOID(column));
            }
        }
        Optional<CopyDecoder> decoder = CopyDecoder.of(outputs, oids);
        if (decoder.isEmpty()) {
            return Optional.empty();
        }
        CopyOut copy = copier(connection).copyOut(statement(query));
        return Optional.of(new CopyCursor(copy, decoder.get(), ResultOutput.types(outputs)));
    }

    @Override
    public Batch next(BooleanSupplier stopped) throws SQLException {
        Batch batch = new Batch(types);
        int most = batches++ < EARLY_BATCHES ? Batch.EARLY_ROWS : Batch.MAX_ROWS;
        while (!batch.isFull() && batch.size() < most) {
            byte[] message = copy.readFromCopy();
            if (message == null) {
                throw new SQLException("the rows ended without their closing mark");
            }
            int start = begun ? 0 : HEADER_BYTES + ByteConverter.int4(message, HEADER_BYTES - Integer.BYTES);
            begun = true;
            if (!decoder.add(message, start, batch)) {
                // Only now does the server say that the statement succeeded.
                if (copy.readFromCopy() != null) {
                    throw new SQLException("rows came after their closing mark");
                }
                ended = true;
                break;
            }
        }
        return batch;
    }

    @Override
    public boolean ended() {
        return ended;
    }

    @Override
    public boolean blocksConnection() {
        return copy.isActive();
    }

    private static CopyManager copier(Connection connection) throws SQLException {
        return connection.unwrap(PGConnection.class).getCopyAPI();
    }

    private static String statement(String query) {
        return "COPY (" + query + ") TO STDOUT (FORMAT binary)";
    }
}
