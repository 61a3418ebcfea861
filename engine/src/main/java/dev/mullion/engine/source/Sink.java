package dev.mullion.engine.source;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Column;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows into a source's tables. Beside the rows it keeps a mark for each writer, changed in the same transaction,
 * so that after any crash the mark tells exactly what was written. Thread-safe.
 */
public interface Sink {
    /** A source that may have a sink. */
    interface Provider extends Source {
        /** Fails with READ_ONLY, and the reason, if the source may not be written. */
        Sink sink();
    }

    /** A source that may be given tables as folders of Parquet files. */
    interface Folders extends Source {
        /** Where the table's files belong; need not exist. Fails with READ_ONLY if the source may not be written. */
        Path folder(String table);

        /** Fails with READ_ONLY if clients may not save tables here. */
        void requireClientWrites();
    }

    /** A table, spelled exactly, with the columns that are written. */
    record Target(String schema, String table, List<Column> columns) {}

    /** One transaction, for one thread. Closing it undoes whatever was not committed. */
    interface Write extends AutoCloseable {
        /** The writer's mark as last committed. A commit that was still on its way has been waited for. */
        Optional<String> mark();

        /** Removes the rows whose time in a column is from one value up to, and without, another; null is no bound. */
        void delete(String column, @Nullable Object from, @Nullable Object to);

        void deleteNulls(String column);

        void deleteAll();

        /** Adds rows that have the target's columns. */
        void insert(Batch rows);

        /** If this fails, the next transaction's {@link #mark} tells whether it took effect. */
        void commit(String mark);

        @Override
        void close();
    }

    static Sink of(Source source) {
        if (source instanceof Provider provider) {
            return provider.sink();
        }
        throw ErrorCode.READ_ONLY.error("source " + source.name() + " has no tables that can be written");
    }

    /**
     * Makes the table if it is missing, and tells whether it was. Fails with TYPE_MISMATCH if one that is there lacks a
     * column or cannot hold its values. A table that had to be made again starts with no marks.
     */
    boolean prepare(Target target);

    /** Begins a transaction on a prepared table. The writer is a name of at most 64 ASCII characters. */
    Write begin(Target target, String writer, QueryScope scope);

    /** Removes the writer's mark, and leaves the rows. */
    void forget(Target target, String writer);
}
