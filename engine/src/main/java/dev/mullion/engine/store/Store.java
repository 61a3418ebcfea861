package dev.mullion.engine.store;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.engine.duckdb.EmbeddedDuckDb;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.value.Faults;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * One DuckDB file, opened on first use and made by the first write. It is an instance apart from the executor's, so a
 * full disk fails no other query. Thread-safe; two writers of one row must take turns, or the later one fails.
 */
public final class Store implements AutoCloseable {
    public static final String FILE_NAME = "store.duckdb";

    /** The table of formats has its own first, so that a later version can change even that. */
    private static final StoreLayout FORMATS =
            new StoreLayout("store", "CREATE TABLE formats (feature VARCHAR PRIMARY KEY, version INTEGER NOT NULL)");

    private final Optional<Path> folder;
    private final Object backups = new Object();

    // All guarded by this.
    private final Map<String, Integer> versions = new HashMap<>();
    private @Nullable FolderLock lock;
    private @Nullable DuckDBConnection database;
    private boolean closed;

    private Store(Optional<Path> folder) {
        this.folder = folder;
    }

    public static Store in(Path folder) {
        return new Store(Optional.of(folder.toAbsolutePath()));
    }

    /** A store that ends with the engine. */
    public static Store inMemory() {
        return new Store(Optional.empty());
    }

    /** Whether anything was ever stored. Opens nothing. */
    public synchronized boolean exists() {
        return database != null
                || folder.filter(path -> Files.exists(path.resolve(FILE_NAME))).isPresent();
    }

    /** What the work finds in one snapshot; empty, with nothing created, if the feature never stored anything. */
    public <T> Optional<T> read(StoreLayout layout, Function<Transaction, T> work) {
        if (!holds(layout)) {
            return Optional.empty();
        }
        try (Transaction transaction = begin(layout)) {
            return Optional.of(work.apply(transaction));
        }
    }

    /** Does all of the work or none of it. */
    public void write(StoreLayout layout, Consumer<Transaction> work) {
        try (Transaction transaction = begin(layout)) {
            work.accept(transaction);
            transaction.commit();
        }
    }

    /** A transaction for the caller to close. Makes the store and the feature's tables if they are missing. */
    public synchronized Transaction begin(StoreLayout layout) {
        open();
        upgrade(layout);
        return begin();
    }

    /** Copies the store into the folder {@code backups/name} beside it, and gives that folder. */
    public Path backUp(String name) {
        if (folder.isEmpty() || !exists()) {
            throw ErrorCode.INVALID_ARGUMENT.error("nothing has been stored, so there is nothing to back up");
        }
        Path copy = folder.get().resolve("backups").resolve(name);
        synchronized (backups) {
            if (Files.exists(copy.resolve(FILE_NAME))) {
                throw ErrorCode.DUPLICATE_NAME.error("there is already a backup " + name);
            }
            try (Transaction transaction = begin(FORMATS)) {
                Backup.make(transaction, copy);
                return copy;
            } catch (IOException failure) {
                throw failure("cannot be backed up", failure);
            }
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        closeDatabase();
        unlock();
    }

    private synchronized boolean holds(StoreLayout layout) {
        if (!exists()) {
            return false;
        }
        open();
        return versions.containsKey(layout.feature());
    }

    private Transaction begin() {
        DuckDBConnection owner = Objects.requireNonNull(database);
        try {
            Connection connection = owner.duplicate();
            connection.setAutoCommit(false);
            return new Transaction(connection, failure -> failed(owner, failure));
        } catch (SQLException failure) {
            throw failed(owner, failure);
        }
    }

    private void open() {
        if (closed) {
            throw ErrorCode.CANCELLED.error("the engine is stopping");
        }
        if (database != null) {
            return;
        }
        try {
            database = folder.isPresent() ? openFile(folder.get()) : withFormats(connect(""));
            versions.clear();
            try (Transaction transaction = begin()) {
                transaction
                        .query(
                                "SELECT feature, version FROM formats",
                                row -> Map.entry(row.getString(1), row.getInt(2)))
                        .forEach(entry -> versions.put(entry.getKey(), entry.getValue()));
            }
            upgrade(FORMATS);
        } catch (SQLException | IOException | MullionException failure) {
            closeDatabase();
            unlock();
            throw failure instanceof MullionException ours ? ours : failure("cannot be opened", failure);
        }
    }

    private DuckDBConnection openFile(Path parent) throws SQLException, IOException {
        Files.createDirectories(parent);
        if (lock == null) {
            lock = FolderLock.take(parent);
        }
        Path file = parent.resolve(FILE_NAME);
        if (!Files.exists(file)) {
            // Under another name until it has its format, so that a crash leaves no half-made store.
            Path draft = parent.resolve("draft.duckdb");
            Files.deleteIfExists(draft);
            Files.deleteIfExists(parent.resolve("draft.duckdb.wal"));
            try (Connection made = withFormats(connect(draft.toString()));
                    Statement statement = made.createStatement()) {
                statement.execute("CHECKPOINT");
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return connect(file.toString());
    }

    private static DuckDBConnection withFormats(DuckDBConnection empty) throws SQLException {
        try (Statement statement = empty.createStatement()) {
            statement.execute(FORMATS.steps().get(0));
            statement.execute("INSERT INTO formats VALUES ('" + FORMATS.feature() + "', 1)");
            return empty;
        } catch (SQLException failure) {
            empty.close();
            throw failure;
        }
    }

    private static DuckDBConnection connect(String path) throws SQLException {
        // The cache would hand back an instance that a failed write has ended.
        return EmbeddedDuckDb.open(path, Map.of("memory_limit", "512MB", "jdbc_instance_cache", "false"), List.of());
    }

    private void upgrade(StoreLayout layout) {
        int stored = versions.getOrDefault(layout.feature(), 0);
        int known = layout.steps().size();
        if (stored > known) {
            throw ErrorCode.STORE_FAILED.error(this + " was written by a newer Mullion: its " + layout.feature()
                    + " format is " + stored + ", and this version reads up to " + known);
        }
        if (stored == known) {
            return;
        }
        try (Transaction transaction = begin()) {
            layout.steps().subList(stored, known).forEach(transaction::update);
            transaction.update("INSERT OR REPLACE INTO formats VALUES (?, ?)", layout.feature(), known);
            transaction.commit();
        }
        versions.put(layout.feature(), known);
    }

    /** DuckDB refuses all work after a fatal error, such as a full disk in a checkpoint, until it is opened again. */
    private synchronized MullionException failed(DuckDBConnection owner, SQLException cause) {
        Optional<Fault.Found> inValue = StoreRows.DIALECT.fault("", 0, String.valueOf(cause.getMessage()));
        if (inValue.isPresent()) {
            return Faults.of(inValue.get());
        }
        if (owner.equals(database) && String.valueOf(cause.getMessage()).contains("FATAL Error")) {
            closeDatabase();
        }
        return failure("failed", cause);
    }

    private MullionException failure(String what, Exception cause) {
        if (cause instanceof AccessDeniedException || cause instanceof FileAlreadyExistsException) {
            String reason =
                    cause instanceof AccessDeniedException ? "this user cannot write to " : "a file is in the way at ";
            return ErrorCode.STORE_FAILED.causedBy(
                    cause, this + " " + what + ": " + reason + cause.getMessage() + "; check data_dir");
        }
        String message = cause instanceof SQLException ? String.valueOf(cause.getMessage()) : cause.toString();
        return ErrorCode.STORE_FAILED.causedBy(
                cause, this + " " + what + ": " + message.lines().findFirst().orElse(""));
    }

    private void closeDatabase() {
        release(database);
        database = null;
    }

    private void unlock() {
        release(lock);
        lock = null;
    }

    private static void release(@Nullable AutoCloseable held) {
        try {
            if (held != null) {
                held.close();
            }
        } catch (Exception failure) {
            LoggerFactory.getLogger(Store.class).warn("Could not close the store", failure);
        }
    }

    @Override
    public String toString() {
        return folder.map(path -> "the store in " + path).orElse("the store");
    }
}
