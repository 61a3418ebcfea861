package dev.mullion.engine.source;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Types;
import java.util.Optional;

/** Keeps the tables that clients save in one source. Each change is all or nothing, and stops when it is cancelled. */
public interface TableKeeper {
    /** A source that may have a keeper. */
    interface Provider extends Source {
        /** Fails with READ_ONLY, and the reason, if clients may not write to the source. */
        TableKeeper keeper();
    }

    /** The user for whom Mullion made a table that exists; empty if it did not make it. */
    Optional<String> maker(TableName table, QueryScope scope);

    /** Fails with TYPE_MISMATCH, before any row is read, for a column that would not read back as its own type. */
    void create(Sink.Target target, String maker, boolean replacing, BatchStream rows, QueryScope scope);

    /** Adds rows that have the types of the target's columns, which are some of the table's. */
    void insert(Sink.Target target, BatchStream rows, QueryScope scope);

    void drop(TableName table, QueryScope scope);

    /** The error for a column of a type that the source has no exact form for. */
    static MullionException cannotKeep(String source, Column column) {
        return ErrorCode.TYPE_MISMATCH.error("column " + column.name() + " is " + Types.shortName(column.type())
                + ", which would not come back from " + source + " as that; CAST it, for example to VARCHAR");
    }
}
