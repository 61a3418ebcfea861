package dev.mullion.engine.duckdb;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Faults;
import dev.mullion.engine.value.TextValues;
import dev.mullion.engine.value.ValueSize;
import dev.mullion.engine.value.routine.Routine;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBScalarFunctionBuilder;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/** Gives a DuckDB in this process the function {@code mullion}, through which its dialect calls a {@link Routine}. */
public final class JavaRoutines {
    private static final LoadingCache<String, RelDataType> TYPES = Caffeine.newBuilder()
            .maximumSize(1000)
            .executor(Runnable::run)
            .build(name -> TypeNames.parse(name).orElseThrow());

    private static final int TEXT_BYTES = VectorBridge.width(Types.TEXT);

    private JavaRoutines() {}

    /** DuckDB makes its error of this one's class, message and stack. */
    private static final class Raised extends Exception {
        private static final long serialVersionUID = 1L;

        Raised(Fault.Found found) {
            super("mullion " + found.fault() + ": " + found.detail(), null, false, false);
        }
    }

    /** Does nothing if the connection's database has the function already. */
    public static synchronized void ensure(Connection connection) throws SQLException {
        try {
            connection
                    .prepareStatement("SELECT mullion('KEY', 'VARCHAR', 'VARCHAR', '')")
                    .close();
        } catch (SQLException absent) {
            add(connection);
        }
    }

    static void add(Connection connection) throws SQLException {
        UnpackedLibrary.remove();
        try (DuckDBScalarFunctionBuilder function = DuckDBFunctions.scalarFunction();
                DuckDBLogicalType text = DuckDBLogicalType.of(DuckDBColumnType.VARCHAR)) {
            function.withName("mullion")
                    .withParameter(text)
                    .withVarArgs(text)
                    .withReturnType(text)
                    .withVectorizedFunction(JavaRoutines::apply)
                    .register(connection);
        }
    }

    private static void apply(DuckDBDataChunkReader chunk, DuckDBWritableVector results) throws Raised {
        if (chunk.rowCount() == 0) {
            return;
        }
        List<RelDataType> types = LongStream.range(1, chunk.columnCount() / 2)
                .mapToObj(operand -> TYPES.get(chunk.vector(2 * operand).getString(0)))
                .toList();
        Routine routine = new Routine(
                chunk.vector(0).getString(0), TYPES.get(chunk.vector(1).getString(0)), types);
        try {
            results.setStrings(0, texts(routine, chunk, types));
        } catch (MullionException failure) {
            throw new Raised(Faults.found(failure));
        }
    }

    private static String[] texts(Routine routine, DuckDBDataChunkReader chunk, List<RelDataType> types) {
        DuckDBReadableVector[] vectors = new DuckDBReadableVector[types.size()];
        Arrays.setAll(vectors, operand -> chunk.vector(2L * operand + 3));
        ByteBuffer[] data = Stream.of(vectors).map(DuckDbInternals::data).toArray(ByteBuffer[]::new);
        List<@Nullable Object> operands = Arrays.asList(new Object[vectors.length]);
        String[] texts = new String[(int) chunk.rowCount()];
        long built = 0;
        for (int row = 0; row < texts.length; row++) {
            boolean changed = row == 0;
            for (int operand = 0; operand < vectors.length; operand++) {
                if (!repeats(vectors[operand], data[operand], row)) {
                    operands.set(
                            operand,
                            vectors[operand].isNull(row)
                                    ? null
                                    : value(
                                            new String(
                                                    DuckDbInternals.text(data[operand], row), StandardCharsets.UTF_8),
                                            types.get(operand)));
                    changed = true;
                }
            }
            Object result = changed ? routine.apply(operands) : texts[row - 1];
            if (result != null) {
                texts[row] = result instanceof String text ? text : Values.text(result);
                built += routine.built(operands, texts[row]);
                ValueSize.requireOfBatch(built);
            }
        }
        return texts;
    }

    /** A constant has the same bytes, or the same pointer to them, in every row. */
    private static boolean repeats(DuckDBReadableVector vector, ByteBuffer data, int row) {
        int at = row * TEXT_BYTES;
        return row > 0
                && !vector.isNull(row)
                && !vector.isNull(row - 1)
                && data.getLong(at) == data.getLong(at - TEXT_BYTES)
                && data.getLong(at + Long.BYTES) == data.getLong(at - Long.BYTES);
    }

    /** DuckDB's sessions are in UTC. */
    private static Object value(String text, RelDataType type) {
        Carrier carrier = Carrier.of(type);
        if (carrier == Carrier.TEXT) {
            return text;
        }
        if (carrier == Carrier.DECIMAL) {
            return new BigDecimal(text);
        }
        return carrier == Carrier.BINARY
                ? HexFormat.of().parseHex(text)
                : TextValues.parse(text.equals("-nan") ? "nan" : text, type, ZoneOffset.UTC);
    }
}
