package dev.mullion.connectors.jdbc.write;

import dev.mullion.dialects.capability.Dialect;
import dev.mullion.dialects.capability.Version;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.ChangeLog;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableKeeper;
import java.util.Optional;
import java.util.function.Function;

/**
 * A database that may be written.
 *
 * @param source the same database, as queries read it
 * @param loans lends a connection, waiting for one until the scope is cancelled
 */
public record WritableDatabase(
        Source source, Dialect dialect, Version version, Writing writing, Function<QueryScope, WriteConnection> loans) {
    static final String MARKS = "mullion_marks";
    static final String LOG_PREFIX = "mullion_log_";
    static final String DRAFT_PREFIX = "mullion_draft_";

    /** Whether a table is one that Mullion keeps for itself. */
    public static boolean isBookkeeping(String table) {
        return table.equals(MARKS) || table.matches("(?:" + LOG_PREFIX + "|" + DRAFT_PREFIX + ")[0-9a-f]+_\\d+");
    }

    public Sink sink() {
        return new JdbcSink(this);
    }

    public TableKeeper keeper() {
        return new JdbcKeeper(this);
    }

    public Optional<ChangeLog> changeLog() {
        return writing.triggers().map(triggers -> new JdbcChangeLog(this, triggers));
    }

    WriteConnection borrow() {
        return loans.apply(new QueryScope());
    }
}
