package dev.mullion.engine.duckdb;

import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;
import org.apache.calcite.rel.type.RelDataType;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBWritableVector;

/**
 * Carries batches into DuckDB's vectors, and says how types are carried both ways; {@link ChunkReader} is the way back.
 * DuckDB's Java interface has no TIME or BLOB, so a time travels as a count and bytes as hex; SQL converts at each end.
 */
public final class VectorBridge {
    private VectorBridge() {}

    public static void addColumn(DuckDBTableFunctionBindInfo info, String name, RelDataType type) throws SQLException {
        try (DuckDBLogicalType carried = switch (Carrier.of(type)) {
            case BOOLEAN -> DuckDBLogicalType.of(DuckDBColumnType.BOOLEAN);
            case INTEGER -> DuckDBLogicalType.of(DuckDBColumnType.INTEGER);
            case BIGINT, TIME -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
            case DECIMAL -> DuckDBLogicalType.decimal(type.getPrecision(), type.getScale());
            case REAL -> DuckDBLogicalType.of(DuckDBColumnType.FLOAT);
            case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
            case TEXT, BINARY -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
            case DATE -> DuckDBLogicalType.of(DuckDBColumnType.DATE);
            case TIMESTAMP -> DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP);
            case INSTANT -> DuckDBLogicalType.of(DuckDBColumnType.TIMESTAMP_WITH_TIME_ZONE);
        }) {
            info.addResultColumn(name, carried);
        }
    }

    /** The SQL that turns a carried column into its planned type. */
    public static String fromCarried(String column, RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, TEXT, DATE, TIMESTAMP, INSTANT -> column;
            case BINARY -> "unhex(" + column + ")";
            case TIME -> "CAST(make_timestamp(" + column + ") AS TIME)";
        };
    }

    /** The SQL that turns a result column into what is carried; the cast holds DuckDB to the planned type. */
    public static String toCarried(String column, RelDataType type) {
        String typed = "CAST(" + column + " AS " + EmbeddedDuckDb.DIALECT.typeName(type) + ")";
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DECIMAL, REAL, DOUBLE, TEXT, DATE, TIMESTAMP, INSTANT -> typed;
            case BINARY -> "hex(" + typed + ")";
            case TIME -> "epoch_us(" + typed + ")";
        };
    }

    /** The select list that does so to the columns of these types. SQL has none without a column. */
    public static String selectList(List<RelDataType> types, BiFunction<String, RelDataType, String> conversion) {
        List<String> items =
                Each.index(types.size(), index -> conversion.apply(SqlWriter.columnName(index), types.get(index)));
        return items.isEmpty() ? "1" : String.join(", ", items);
    }

    /** Whether a vector of one type takes the values of the other as they are. */
    public static boolean carriesAlike(RelDataType one, RelDataType other) {
        return Carrier.of(one) == Carrier.of(other)
                && width(one) == width(other)
                && Types.scale(one) == Types.scale(other);
    }

    /** Fills a vector that {@link #addColumn} declared with the column's type. */
    public static void write(Batch batch, int column, DuckDBWritableVector target) {
        Carrier carrier = Carrier.of(batch.type(column));
        if (carrier == Carrier.TEXT || carrier == Carrier.BINARY) {
            writeText(batch, column, target);
            return;
        }
        Batch.Memory source = batch.memory(column);
        ByteBuffer data = DuckDbInternals.data(target);
        int width = width(batch.type(column));
        for (int row = 0; row < batch.size(); row++) {
            if (!batch.isNull(row, column)) {
                put(data, row, width, stored(source.words()[row], carrier));
                if (width > Long.BYTES) {
                    data.putLong(row * width + Long.BYTES, source.highWords()[row]);
                }
            }
        }
        DuckDbInternals.setPresent(target, Arrays.copyOf(source.present(), (batch.size() + 63) >>> 6));
    }

    /** The bytes that DuckDB gives a carried value. Those of text hold its length, and itself or where it is. */
    static int width(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN -> 1;
            case INTEGER, REAL, DATE -> 4;
            case BIGINT, DOUBLE, TIME, TIMESTAMP, INSTANT -> 8;
            case TEXT, BINARY -> 16;
            case DECIMAL -> {
                int digits = type.getPrecision();
                yield digits <= 4 ? 2 : digits <= 9 ? 4 : digits <= Batch.WORD_DIGITS ? 8 : 16;
            }
        };
    }

    private static void put(ByteBuffer data, int row, int width, long value) {
        switch (width) {
            case 1 -> data.put(row, (byte) value);
            case 2 -> data.putShort(row * width, (short) value);
            case 4 -> data.putInt(row * width, (int) value);
            default -> data.putLong(row * width, value);
        }
    }

    /** A word as DuckDB stores it. */
    private static long stored(long word, Carrier carrier) {
        if (carrier == Carrier.REAL) {
            return Float.floatToRawIntBits((float) Double.longBitsToDouble(word));
        }
        if (carrier != Carrier.DATE || Math.abs(word) < Integer.MAX_VALUE) {
            return word;
        }
        if (Math.abs(word) != TimeCounts.INFINITY) {
            throw TimeCounts.outOfRange(TimeCounts.date(word));
        }
        return Long.signum(word) * (long) Integer.MAX_VALUE;
    }

    /** One call for the whole column, since each crosses into native code. */
    private static void writeText(Batch batch, int column, DuckDBWritableVector target) {
        int rows = batch.size();
        if (Carrier.of(batch.type(column)) == Carrier.BINARY) {
            String[] texts = new String[rows];
            for (int row = 0; row < rows; row++) {
                Object value = batch.get(row, column);
                texts[row] = value == null ? null : Values.text(value);
            }
            target.setStrings(0, texts);
            return;
        }
        long[] lengths = new long[rows];
        for (int row = 0; row < rows; row++) {
            lengths[row] = batch.isNull(row, column) ? -1 : batch.utf8Length(row, column);
        }
        Batch.Memory source = batch.memory(column);
        DuckDbInternals.setTexts(target, source.bytes(), source.bytesUsed(), lengths);
    }
}
