package dev.mullion.server.client;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.plan.type.Types;
import dev.mullion.server.avatica.FrameCursor;
import dev.mullion.server.avatica.Serialization;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import org.apache.calcite.avatica.AvaticaConnection;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * One JDBC statement and its latest run.
 *
 * <p>The driver resends a request whose reply was lost, and nothing in an execute tells a resent one from a deliberate
 * repeat. So the reply to an execute carries no rows: the fetch that follows proves that it arrived, and until then the
 * same execute gets the same run. The exception is a query whose few rows are all there at once: it changes nothing and
 * costs little to run again, so it saves the fetch.
 *
 * <p>A statement with no rows is answered as the driver expects of an update: with one row that holds a count, which
 * it fetches at once and hides from its caller.
 */
public final class ClientStatement {
    /** What to run; {@code maxRows} is 0 or less for all. */
    public record Execution(String script, List<Object> parameters, long maxRows) {
        boolean isSameAs(Execution other) {
            return script.equals(other.script)
                    && maxRows == other.maxRows
                    && Arrays.deepEquals(parameters.toArray(), other.parameters.toArray());
        }
    }

    /** What {@code prepare} was given, and the parameters it found. */
    public record Prepared(String script, List<RelDataType> parameters, long maxRows) {}

    private record Run(Execution execution, FrameCursor cursor) {}

    private static final ResultColumn UPDATE_COUNT =
            new ResultColumn(AvaticaConnection.ROWCOUNT_COLUMN_NAME, Types.BIGINT);

    private final @Nullable Prepared prepared;

    // Written under this object's lock. Closing reads them without it, so as not to wait for planning.
    private volatile @Nullable Run run;
    private volatile QueryScope scope = new QueryScope();
    private volatile boolean closed;

    public ClientStatement(@Nullable Prepared prepared) {
        this.prepared = prepared;
    }

    public Prepared prepared() {
        if (prepared == null) {
            throw new MullionException(ErrorCode.PROTOCOL, "the statement was not prepared");
        }
        return prepared;
    }

    /** By identity, since a query may give its column the same label. */
    @SuppressWarnings("ReferenceEquality")
    public static boolean isUpdateCount(ResultColumn column) {
        return column == UPDATE_COUNT;
    }

    /** Plans and starts the script, ending any earlier run. */
    public synchronized FrameCursor execute(
            Execution execution, ClientConnection connection, Serialization wire, Executor workers) {
        Run previous = run;
        if (previous != null
                && !previous.cursor().wasFetched()
                && previous.execution().isSameAs(execution)) {
            return previous.cursor();
        }
        run = null;
        scope.cancel();
        QueryScope current = new QueryScope();
        scope = current;
        if (closed) {
            throw new MullionException(ErrorCode.PROTOCOL, "the statement is closed");
        }
        Result.Rows rows =
                connection.execute(execution.script(), execution.parameters(), current) instanceof Result.Rows given
                        ? given
                        : Result.Rows.of(List.of(UPDATE_COUNT), List.of(List.of(0L)), ZoneOffset.UTC);
        return start(execution, rows, wire, workers);
    }

    /** Serves rows that are already at hand, as if a query had given them. */
    public synchronized void serve(Result.Rows rows, Serialization wire, Executor workers) {
        start(new Execution("", List.of(), 0), rows, wire, workers);
    }

    private FrameCursor start(Execution execution, Result.Rows rows, Serialization wire, Executor workers) {
        FrameCursor cursor =
                new FrameCursor(rows, wire, ReadAhead.start(rows, wire, execution.maxRows(), scope, workers), scope);
        run = new Run(execution, cursor);
        return cursor;
    }

    public FrameCursor cursor() {
        Run current = run;
        if (current == null) {
            throw new MullionException(ErrorCode.PROTOCOL, "the statement has no open result");
        }
        return current.cursor();
    }

    boolean hasRowsLeft() {
        Run current = run;
        return current != null && !current.cursor().isOver();
    }

    void close() {
        closed = true;
        scope.cancel();
    }
}
