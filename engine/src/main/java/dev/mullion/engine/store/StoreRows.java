package dev.mullion.engine.store;

import com.google.common.primitives.Ints;
import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.duckdb.ChunkReader;
import dev.mullion.engine.duckdb.EmbeddedDuckDb;
import dev.mullion.engine.duckdb.VectorBridge;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.type.RelDataType;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Moves rows of any planned types into and out of the store. A table's columns are c0, c1 and so on. */
public final class StoreRows {
    static final Dialect DIALECT = EmbeddedDuckDb.DIALECT;

    private static final Map<String, RelDataType> TYPES = new ConcurrentHashMap<>(Map.of("INTERVAL", Types.DURATION));

    private StoreRows() {}

    /** The list of columns in a CREATE TABLE. */
    public static String definitions(List<RelDataType> types) {
        return String.join(", ", Each.index(types.size(), index -> name(index) + " " + typeName(types.get(index))));
    }

    public static String typeName(RelDataType type) {
        return DIALECT.typeName(type);
    }

    public static String name(int column) {
        return "c" + column;
    }

    /** The names of the first so many columns, with commas between. */
    public static String names(int count) {
        return IntStream.range(0, count).mapToObj(StoreRows::name).collect(Collectors.joining(", "));
    }

    /** The type that {@link Types#name} names. */
    public static RelDataType type(String name) {
        return TYPES.computeIfAbsent(name, unknown -> TypeNames.parse(name).orElseThrow());
    }

    public static String quote(String name) {
        return DIALECT.quote(name);
    }

    public static String text(String value) {
        return DIALECT.literal(value, Types.TEXT, Version.LATEST);
    }

    /**
     * Adds rows to a temporary table whose columns have their types.
     *
     * @param numbers one for each row, if the table has a last BIGINT column for it; else none
     */
    public static void stage(Transaction transaction, String table, Batch rows, long[] numbers) {
        try {
            DuckDBConnection connection = transaction.connection().unwrap(DuckDBConnection.class);
            try (DuckDBAppender appender = connection.createAppender("temp", "main", table)) {
                for (int row = 0; row < rows.size(); row++) {
                    appender.beginRow();
                    for (int column = 0; column < rows.width(); column++) {
                        append(appender, rows.get(row, column));
                    }
                    if (row < numbers.length) {
                        appender.append(numbers[row]);
                    }
                    appender.endRow();
                }
                // Closing would flush too, but hides a failure.
                appender.flush();
            }
        } catch (SQLException failure) {
            throw transaction.failure(failure);
        }
    }

    /** The rows of a query whose columns have these types. Closing the stream leaves the transaction open. */
    public static BatchStream read(Transaction transaction, String query, List<RelDataType> types) {
        String sql = "SELECT " + VectorBridge.selectList(types, VectorBridge::toCarried) + " FROM (" + query
                + ") result (" + names(Math.max(1, types.size())) + ")";
        try {
            DuckDBPreparedStatement statement =
                    transaction.connection().prepareStatement(sql).unwrap(DuckDBPreparedStatement.class);
            DuckDBChunkedResult result = statement.query();
            ChunkReader chunks = new ChunkReader(result, types);
            return new BatchStream() {
                @Override
                public @Nullable Batch next() {
                    try {
                        return chunks.next();
                    } catch (SQLException failure) {
                        throw transaction.failure(failure);
                    }
                }

                @Override
                public void close() {
                    try (statement) {
                        result.close();
                    } catch (SQLException failure) {
                        LoggerFactory.getLogger(StoreRows.class)
                                .debug("Could not close a result of the store", failure);
                    }
                }
            };
        } catch (SQLException failure) {
            throw transaction.failure(failure);
        }
    }

    private static void append(DuckDBAppender appender, @Nullable Object value) throws SQLException {
        if (value == null) {
            appender.appendNull();
        } else if (value instanceof Long number) {
            appender.append(number);
        } else if (value instanceof Integer number) {
            appender.append(number);
        } else if (value instanceof Double number) {
            appender.append(number);
        } else if (value instanceof Float number) {
            appender.append(number);
        } else if (value instanceof BigDecimal number) {
            appender.append(number);
        } else if (value instanceof String text) {
            appender.append(text);
        } else if (value instanceof Boolean truth) {
            appender.append(truth);
        } else if (value instanceof byte[] bytes) {
            appender.append(bytes);
        } else if (value instanceof LocalTime time) {
            appender.append(time);
        } else if (value instanceof LocalDate date) {
            appender.appendEpochDays(Math.max(-Integer.MAX_VALUE, Ints.saturatedCast(date.toEpochDay())));
        } else {
            appender.appendEpochMicros(TimeCounts.of(value));
        }
    }
}
