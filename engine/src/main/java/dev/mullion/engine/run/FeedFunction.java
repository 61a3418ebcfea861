package dev.mullion.engine.run;

import com.google.common.base.Preconditions;
import dev.mullion.dialects.write.SqlWriter;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.duckdb.VectorBridge;
import dev.mullion.engine.error.MullionException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.calcite.rel.type.RelDataType;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;

/** The table function through which DuckDB reads a {@link Feed}. */
final class FeedFunction implements DuckDBTableFunction<Feed, Feed, Object> {
    private static final String NAME = "mullion_feed";

    private final Map<String, Feed> feeds = new ConcurrentHashMap<>();
    private final AtomicLong keys = new AtomicLong();

    void register(Connection connection) throws SQLException {
        try (DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
            builder.withName(NAME)
                    .withParameter(DuckDBColumnType.VARCHAR)
                    .withFunction(this)
                    .register(connection);
        }
    }

    /** Makes the feed readable until it is removed, and gives the query that reads it. */
    String add(Feed feed) {
        String key = Long.toString(keys.incrementAndGet());
        feeds.put(key, feed);
        return "SELECT " + VectorBridge.selectList(feed.types(), VectorBridge::fromCarried) + " FROM " + NAME + "('"
                + key + "')";
    }

    void remove(Feed feed) {
        feeds.values().remove(feed);
    }

    @Override
    public Feed bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        Feed feed = Objects.requireNonNull(feeds.get(info.getParameter(0).getString()));
        List<RelDataType> types = feed.types();
        for (int index = 0; index < types.size(); index++) {
            VectorBridge.addColumn(info, SqlWriter.columnName(index), types.get(index));
        }
        if (types.isEmpty()) {
            // DuckDB has no table without a column.
            info.addResultColumn("filler", DuckDBColumnType.BOOLEAN);
        }
        info.setCardinality(feed.input().estimatedRows(), false);
        return feed;
    }

    @Override
    public Feed init(DuckDBTableFunctionInitInfo info) {
        Feed feed = info.getBindData();
        feed.beginScan();
        // DuckDB makes no more tasks than it has threads.
        info.setMaxThreads(feed.input().ordered() ? 1 : Integer.MAX_VALUE);
        return feed;
    }

    /** Stands for one task of a scan, which may move from thread to thread. */
    @Override
    public Object localInit(DuckDBTableFunctionInitInfo info) {
        return new Object();
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        Feed feed = info.getBindData();
        Batch batch = feed.take(info.getLocalInitData());
        if (batch == null) {
            return 0;
        }
        List<RelDataType> types = feed.types();
        try {
            for (int column = 0; column < types.size(); column++) {
                Preconditions.checkState(VectorBridge.carriesAlike(batch.type(column), types.get(column)));
                VectorBridge.write(batch, column, output.vector(column));
            }
        } catch (RuntimeException failure) {
            throw feed.fail(MullionException.of(failure));
        }
        return batch.size();
    }
}
