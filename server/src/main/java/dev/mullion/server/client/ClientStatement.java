package dev.mullion.server.client;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Holding;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Tenants;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One of a client's statements, and its latest run. It counts against {@code limits.open_statements} until it is closed. */
public final class ClientStatement {
    private final ClientConnection connection;
    private final Executor workers;
    private final Holding kept;

    // One thread at a time runs it. Closing takes no lock, so as not to wait for planning.
    private volatile QueryScope scope = new QueryScope();
    private volatile @Nullable ReadAhead<?> reader;
    private volatile boolean closed;

    /** The text of the latest run, and its rows that the client has not taken. */
    private volatile Holding run;

    ClientStatement(ClientConnection connection, Executor workers, Holding kept) {
        this.kept = kept;
        this.run = kept.tenant().hold(0);
        this.connection = connection;
        this.workers = workers;
    }

    /** Plans a script, ending any earlier run. Rows that it gives must go to {@link #read} or {@link #pull}. */
    public Result execute(String script, List<@Nullable Object> parameters) {
        reader = null;
        scope.cancel();
        QueryScope current = new QueryScope();
        scope = current;
        run.close();
        run = connection.session().tenant().hold(0);
        if (closed) {
            run.close();
            throw ErrorCode.PROTOCOL.error("the statement is closed");
        }
        // The session refuses a user who has no room, and leaves a record of that.
        run.note(Tenants.keptBytes(script, parameters));
        try {
            return connection.execute(script, parameters, current);
        } catch (RuntimeException failure) {
            run.close();
            throw failure;
        }
    }

    /** Starts to read the latest run's rows, at most so many. */
    public <E extends EncodedRows<E>> ReadAhead<E> read(
            BatchStream rows, EncodedRows.Encoder<E> encoder, long mostRows) {
        ReadAhead<E> started = new ReadAhead<>(rows, encoder, mostRows, scope, workers, run);
        reader = started;
        return started;
    }

    /** The latest run's rows, for a protocol that reads them on its own thread. They are closed when the run is stopped. */
    public BatchStream pull(BatchStream rows) {
        return new PulledRows(rows, scope, workers, run);
    }

    /** Those of the latest run, so far. */
    public List<String> warnings() {
        return scope.warnings();
    }

    /** Stops the latest run. */
    public void cancel(MullionException why) {
        reader = null;
        scope.cancel(why);
    }

    public void close() {
        closed = true;
        scope.cancel();
        run.close();
        kept.close();
        connection.forget(this);
    }

    boolean hasRowsLeft() {
        ReadAhead<?> current = reader;
        return current != null && !current.isOver();
    }
}
