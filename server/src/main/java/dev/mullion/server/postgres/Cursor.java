package dev.mullion.server.postgres;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.server.client.ClientStatement;
import dev.mullion.server.postgres.wire.Output;
import dev.mullion.server.postgres.wire.RowWriter;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a query, whose rows are read as the client asks for them. */
final class Cursor {
    private final ClientStatement statement;
    private final Result.Rows rows;
    private final BatchStream stream;
    private @Nullable Batch batch;
    private int next;
    private boolean ended;
    private int warningsSent;

    Cursor(ClientStatement statement, Result.Rows rows) {
        this.statement = statement;
        this.rows = rows;
        this.stream = statement.pull(rows.stream());
    }

    List<ResultColumn> columns() {
        return rows.columns();
    }

    ZoneId zone() {
        return rows.zone();
    }

    /**
     * Sends the next rows, and tells how many there were: fewer than the most only at the end.
     *
     * @param turn stops the query when it is cancelled
     */
    long send(long most, RowWriter writer, ClientSocket socket, QueryScope turn) {
        long sent = 0;
        QueryScope.Registration stopping = turn.onCancel(() -> turn.reason().ifPresent(statement::cancel));
        try (stopping) {
            Output out = socket.replies().out();
            while (sent < most && !ended) {
                Batch current = batch;
                if (current == null || next == current.size()) {
                    batch = socket.<@Nullable Batch>waitFor(stream::next);
                    next = 0;
                    ended = batch == null;
                    continue;
                }
                writer.write(current, next++, out);
                sent++;
                socket.flushIfFull();
            }
        } catch (MullionException failure) {
            // Or closing the stream would have it recorded as one whose reader had seen enough.
            statement.cancel(failure);
            throw failure;
        }
        if (ended) {
            stream.close();
        }
        return sent;
    }

    /** Those that have come since this was last asked. */
    List<String> newWarnings() {
        List<String> all = statement.warnings();
        List<String> fresh = all.subList(warningsSent, all.size());
        warningsSent = all.size();
        return fresh;
    }

    void close() {
        stream.close();
        statement.close();
    }
}
