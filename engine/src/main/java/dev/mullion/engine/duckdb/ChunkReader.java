package dev.mullion.engine.duckdb;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.engine.value.ValueSize;
import dev.mullion.plan.type.Carrier;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** Reads a DuckDB result whose columns went through {@link VectorBridge#toCarried}, straight from its vectors' memory. */
public final class ChunkReader {
    /** DuckDB keeps text this short inside the vector. */
    private static final int INLINE_BYTES = 12;

    private final DuckDBChunkedResult result;
    private final List<RelDataType> types;
    private final Carrier[] carriers;
    private final int[] widths;
    private final DuckDBReadableVector[] vectors;
    private final ByteBuffer[] data;
    private final byte[] inline = new byte[INLINE_BYTES];
    private int chunkRows;
    private int row;

    public ChunkReader(DuckDBChunkedResult result, List<RelDataType> types) {
        this.result = result;
        this.types = types;
        carriers = types.stream().map(Carrier::of).toArray(Carrier[]::new);
        widths = types.stream().mapToInt(VectorBridge::width).toArray();
        vectors = new DuckDBReadableVector[carriers.length];
        data = new ByteBuffer[carriers.length];
    }

    /** The next rows, which are of one chunk, or null after the last. The result must not be closed meanwhile. */
    public @Nullable Batch next() throws SQLException {
        while (row == chunkRows) {
            if (!DuckDbInternals.nextChunk(result)) {
                return null;
            }
            DuckDBDataChunkReader chunk = result.chunk();
            Arrays.setAll(vectors, chunk::vector);
            Arrays.setAll(data, column -> DuckDbInternals.data(vectors[column]));
            chunkRows = (int) chunk.rowCount();
            row = 0;
        }
        Batch batch = new Batch(types);
        for (; row < chunkRows && !batch.isFull(); row++) {
            batch.addRow();
            for (int column = 0; column < carriers.length; column++) {
                if (!vectors[column].isNull(row)) {
                    copy(column, batch);
                }
            }
        }
        return batch;
    }

    private void copy(int column, Batch batch) {
        ByteBuffer values = data[column];
        int at = row * widths[column];
        switch (carriers[column]) {
            case BOOLEAN -> batch.setLong(column, values.get(at));
            case INTEGER -> batch.setLong(column, values.getInt(at));
            case BIGINT, DOUBLE, TIME, TIMESTAMP, INSTANT -> batch.setLong(column, values.getLong(at));
            case REAL -> batch.setDouble(column, values.getFloat(at));
            case DATE -> {
                int days = values.getInt(at);
                batch.setLong(
                        column,
                        Math.abs(days) == Integer.MAX_VALUE ? Integer.signum(days) * TimeCounts.INFINITY : days);
            }
            case DECIMAL -> {
                int width = widths[column];
                long low = width == 2 ? values.getShort(at) : width == 4 ? values.getInt(at) : values.getLong(at);
                batch.setDecimal(column, width > Long.BYTES ? values.getLong(at + Long.BYTES) : low >> 63, low);
            }
            case TEXT -> {
                int length = values.getInt(at);
                ValueSize.requireOfResult(Integer.toUnsignedLong(length));
                if (length > INLINE_BYTES) {
                    batch.setUtf8(column, DuckDbInternals.text(values, row), 0, length);
                } else {
                    values.get(at + Integer.BYTES, inline, 0, length);
                    batch.setUtf8(column, inline, 0, length);
                }
            }
            case BINARY -> batch.set(column, HexFormat.of().parseHex(vectors[column].getString(row)));
        }
    }
}
