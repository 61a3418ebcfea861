package dev.mullion.server.postgres;

import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.server.client.ClientStatement;
import dev.mullion.server.postgres.wire.WireError;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** A statement with its parameters, as far as it has run. A cursor that DECLARE opens is one too. */
final class Portal {
    private final Prepared statement;
    private final List<@Nullable Object> parameters;
    private final List<Integer> formats;

    /** It counts against the limit on open statements from the start. */
    private final ClientStatement run;

    private @Nullable Cursor cursor;
    private boolean started;

    private long rowsSent;

    /** The formats are those of the result's columns, as {@link #isBinary(List, int)} takes them. */
    Portal(Prepared statement, List<@Nullable Object> parameters, List<Integer> formats, ClientStatement run) {
        this.statement = statement;
        this.parameters = parameters;
        this.formats = formats;
        this.run = run;
    }

    /** No format means text for all, and a single one holds for all. */
    static boolean isBinary(List<Integer> formats, int place) {
        return !formats.isEmpty() && formats.get(formats.size() == 1 ? 0 : place) == 1;
    }

    static void requireFormats(List<Integer> formats, int count, String what) {
        if ((formats.size() > 1 && formats.size() != count) || formats.stream().anyMatch(format -> format > 1)) {
            throw WireError.of("08P01", "the formats that were bound do not suit " + count + " " + what);
        }
    }

    Prepared statement() {
        return statement;
    }

    List<@Nullable Object> parameters() {
        return parameters;
    }

    IntPredicate binaryAmong(List<ResultColumn> columns) {
        requireFormats(formats, columns.size(), "columns");
        return column -> isBinary(formats, column);
    }

    boolean hasFormats() {
        return !formats.isEmpty();
    }

    /** Plans the query or runs the command, unless that has been done, and gives its rows if it has any. */
    Optional<Cursor> start(ClientSocket socket, QueryScope turn) {
        if (begin()) {
            // A run has its scope only once it has begun, so a cancel must be repeated.
            QueryScope.Registration stopping =
                    turn.onCancelRepeatedly(() -> turn.reason().ifPresent(run::cancel));
            try (stopping) {
                Result result = socket.waitFor(() -> statement.withQuery(text -> run.execute(text, parameters)));
                if (result instanceof Result.Rows rows) {
                    cursor = new Cursor(run, rows);
                } else {
                    count(((Result.Done) result).rowsWritten());
                }
            }
        }
        return Optional.ofNullable(cursor);
    }

    /** True only the first time. */
    boolean begin() {
        boolean first = !started;
        started = true;
        return first;
    }

    /** The warnings that have not been sent. */
    List<String> newWarnings() {
        return cursor == null ? run.warnings() : cursor.newWarnings();
    }

    long rowsSent() {
        return rowsSent;
    }

    void count(long rows) {
        rowsSent += rows;
    }

    void close() {
        if (cursor != null) {
            cursor.close();
        }
        run.close();
    }
}
