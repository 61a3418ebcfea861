package dev.mullion.engine.execute;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.place.Remote;
import dev.mullion.engine.source.BatchStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import org.apache.calcite.rel.RelNode;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The executor: one DuckDB in this process, started when a query first needs it. It sees only SQL that we wrote, loads
 * no extension, and spills past its memory limit into a folder of its own.
 */
final class DuckDbExecutor implements Executor {
    private final long memoryBytes;
    private final SpillSpace spill;
    private final ExecutorService threads;
    private final FeedFunction feeds = new FeedFunction();

    // Both guarded by this.
    private @Nullable DuckDBConnection database;
    private @Nullable Path spillDirectory;

    DuckDbExecutor(long memoryBytes, SpillSpace spill, ExecutorService threads) {
        this.memoryBytes = memoryBytes;
        this.spill = spill;
        this.threads = threads;
    }

    @Override
    public BatchStream run(RelNode plan, Set<Remote> spooled, Run run) {
        LocalQuery query = new LocalQuery(plan, run, feeds, threads);
        try {
            query.start(this::connect, spooled);
            return query;
        } catch (RuntimeException | Error failure) {
            query.close();
            throw failure;
        }
    }

    private Connection connect() {
        try {
            return database().duplicate();
        } catch (SQLException | IOException failure) {
            throw new MullionException(ErrorCode.INTERNAL, "the executor did not start: " + failure, null, failure);
        }
    }

    private synchronized DuckDBConnection database() throws SQLException, IOException {
        if (database != null) {
            return database;
        }
        spillDirectory = Files.createTempDirectory(Files.createDirectories(spill.parent()), "mullion-spill-");
        Properties settings = new Properties();
        settings.setProperty("memory_limit", memoryBytes + "B");
        settings.setProperty("temp_directory", spillDirectory.toString());
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        DuckDBConnection opened = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", settings);
        try (Statement statement = opened.createStatement()) {
            // Once for all connections: every query opens one, and the settings would cost as much as a small query.
            for (String setting : LocalQuery.DIALECT.sessionSetup(Version.LATEST)) {
                statement.execute(setting.replaceFirst("^SET ", "SET GLOBAL "));
            }
            statement.execute("SET GLOBAL max_temp_directory_size = '" + spill.bytes() + "B'");
            // This optimizer scans a window's input twice, and a feed can be read only once.
            statement.execute("SET GLOBAL disabled_optimizers = 'window_self_join'");
        }
        feeds.register(opened);
        database = opened;
        return opened;
    }

    @Override
    public synchronized void close() {
        try {
            if (database != null) {
                database.close();
            }
            if (spillDirectory != null && Files.exists(spillDirectory)) {
                MoreFiles.deleteRecursively(spillDirectory, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (SQLException | IOException failure) {
            LoggerFactory.getLogger(DuckDbExecutor.class).warn("Could not clean up after the executor", failure);
        }
    }
}
