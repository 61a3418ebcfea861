package dev.mullion.engine.run;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.duckdb.EmbeddedDuckDb;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.plan.physical.ExecutorQuery;
import dev.mullion.engine.plan.physical.Threading;
import dev.mullion.plan.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The executor: DuckDB in this process, started when a query first needs it. It sees only SQL that we wrote, loads no
 * extension, and spills past its memory limit into a folder of its own.
 *
 * <p>A second instance has no workers, for the queries whose {@link Threading} asks for that. They hold next to
 * nothing, so it has a small part of the memory.
 */
final class DuckDbExecutor implements AutoCloseable {
    private static final int SINGLE_TASK_PART = 8;
    private static final long LEAST_BYTES = 8 << 20;

    private final long memoryBytes;
    private final SpillSpace spill;
    private final ExecutorService threads;
    private final FeedFunction feeds = new FeedFunction();

    // Both guarded by this.
    private final Map<Boolean, DuckDBConnection> instances = new HashMap<>();
    private @Nullable SpillFolder folder;

    DuckDbExecutor(long memoryBytes, SpillSpace spill, ExecutorService threads) {
        this.memoryBytes = memoryBytes;
        this.spill = spill;
        this.threads = threads;
        SpillFolder.clearDead(spill.parent());
    }

    BatchStream start(ExecutorQuery plan, Run run) {
        QueryInputs inputs = new QueryInputs(plan, run, feeds, threads);
        LocalQuery query = new LocalQuery(plan, run, inputs);
        try {
            inputs.begin();
            Optional<BatchStream> lookup =
                    plan.lookup().flatMap(found -> LookupJoin.start(found, Plans.columnTypes(plan.operator()), inputs));
            if (lookup.isPresent()) {
                return lookup.get();
            }
            query.start(this::connect);
            return query;
        } catch (RuntimeException | Error failure) {
            query.close();
            throw failure;
        }
    }

    private Connection connect(boolean singleTask) {
        try {
            Connection connection = instance(singleTask).duplicate();
            try (Statement statement = connection.createStatement()) {
                // It gives no row until this buffer is full, and a client could be decoding meanwhile.
                statement.execute("SET streaming_buffer_size = '256KB'");
            } catch (SQLException failure) {
                connection.close();
                throw failure;
            }
            return connection;
        } catch (IOException failure) {
            throw ErrorCode.CONFIG.causedBy(
                    failure,
                    "the executor cannot make its folder in " + spill.parent()
                            + "; set limits.spill_dir to a folder that this user can write to");
        } catch (SQLException failure) {
            throw ErrorCode.INTERNAL.causedBy(failure, "the executor did not start: " + failure);
        }
    }

    synchronized Path folder() throws IOException {
        if (folder == null) {
            folder = new SpillFolder(spill.parent());
        }
        // A cleaner of temporary files may have taken it.
        return Files.createDirectories(folder.path());
    }

    private synchronized DuckDBConnection instance(boolean singleTask) throws SQLException, IOException {
        DuckDBConnection started = instances.get(singleTask);
        if (started != null) {
            return started;
        }
        Path spillDirectory = folder();
        long singleTaskBytes = Math.max(LEAST_BYTES, memoryBytes / SINGLE_TASK_PART);
        String memory = (singleTask ? singleTaskBytes : Math.max(LEAST_BYTES, memoryBytes - singleTaskBytes)) + "B";
        // Two instances would give their files the same names.
        String apart = spillDirectory.resolve("single-task").toString();
        DuckDBConnection opened = EmbeddedDuckDb.open(
                "",
                singleTask
                        ? Map.of("memory_limit", memory, "temp_directory", apart, "threads", "1")
                        : Map.of("memory_limit", memory, "temp_directory", spillDirectory.toString()),
                List.of(
                        "SET GLOBAL max_temp_directory_size = '" + spill.bytes() + "B'",
                        // The second scans a window's input twice, and a feed can be read only once.
                        "SET GLOBAL disabled_optimizers = 'common_subplan,window_self_join'"));
        feeds.register(opened);
        instances.put(singleTask, opened);
        return opened;
    }

    @Override
    public synchronized void close() {
        try {
            for (DuckDBConnection instance : instances.values()) {
                instance.close();
            }
            if (folder != null) {
                folder.close();
            }
        } catch (SQLException | IOException failure) {
            LoggerFactory.getLogger(DuckDbExecutor.class).warn("Could not clean up after the executor", failure);
        }
    }
}
