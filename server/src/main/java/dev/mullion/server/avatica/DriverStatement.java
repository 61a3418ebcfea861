package dev.mullion.server.avatica;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.plan.type.Types;
import dev.mullion.server.client.ClientStatement;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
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
final class DriverStatement {
    /** What to run; {@code maxRows} is 0 or less for all. */
    record Execution(String script, List<Object> parameters, long maxRows) {
        boolean isSameAs(Execution other) {
            return script.equals(other.script)
                    && maxRows == other.maxRows
                    && Arrays.deepEquals(parameters.toArray(), other.parameters.toArray());
        }
    }

    /** What {@code prepare} was given, and the parameters it found. */
    record Prepared(String script, List<RelDataType> parameters, long maxRows) {}

    private record Run(Execution execution, FrameCursor cursor) {}

    private static final ResultColumn UPDATE_COUNT =
            new ResultColumn(AvaticaConnection.ROWCOUNT_COLUMN_NAME, Types.BIGINT);

    private final ClientStatement statement;
    private final @Nullable Prepared prepared;
    private volatile @Nullable Run run; // written under this object's lock

    DriverStatement(ClientStatement statement, @Nullable Prepared prepared) {
        this.statement = statement;
        this.prepared = prepared;
    }

    Prepared prepared() {
        if (prepared == null) {
            throw ErrorCode.PROTOCOL.error("the statement was not prepared");
        }
        return prepared;
    }

    /** By identity, since a query may give its column the same label. */
    @SuppressWarnings("ReferenceEquality")
    static boolean isUpdateCount(ResultColumn column) {
        return column == UPDATE_COUNT;
    }

    /** Plans and starts the script, ending any earlier run. */
    synchronized FrameCursor execute(Execution execution, Serialization wire) {
        Run previous = run;
        if (previous != null
                && !previous.cursor().wasFetched()
                && previous.execution().isSameAs(execution)) {
            return previous.cursor();
        }
        run = null;

        Result result = statement.execute(execution.script(), execution.parameters());
        Result.Rows rows = result instanceof Result.Done done
                ? Result.Rows.of(List.of(UPDATE_COUNT), List.of(List.of(done.rowsWritten())), ZoneOffset.UTC)
                : (Result.Rows) result;
        return start(execution, rows, wire);
    }

    /** Serves rows that are already at hand, as if a query had given them. */
    synchronized void serve(Result.Rows rows, Serialization wire) {
        start(new Execution("", List.of(), 0), rows, wire);
    }

    private FrameCursor start(Execution execution, Result.Rows rows, Serialization wire) {
        FrameCursor cursor =
                new FrameCursor(rows, wire, statement, execution.maxRows() > 0 ? execution.maxRows() : Long.MAX_VALUE);
        run = new Run(execution, cursor);
        return cursor;
    }

    FrameCursor cursor() {
        Run current = run;
        if (current == null) {
            throw ErrorCode.PROTOCOL.error("the statement has no open result");
        }
        return current.cursor();
    }

    void close() {
        statement.close();
    }
}
