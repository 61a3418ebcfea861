package dev.mullion.engine.admin.control;

import dev.mullion.engine.admin.control.QueryRecord.State;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One running statement's entry in the registry. It ends once, in whichever way comes first. Thread-safe. */
public final class TrackedQuery {
    private static final BatchStream ENDED = BatchStream.of(
            () -> {
                throw ErrorCode.CANCELLED.error("the query was cancelled");
            },
            () -> {});

    private final String id;
    private final String user;
    private final String text;
    private final QueryScope scope;
    private final Consumer<QueryRecord> onEnd;
    private final Instant started = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    private final long startedNanos = System.nanoTime();
    private final AtomicLong rows = new AtomicLong();
    private final AtomicBoolean ended = new AtomicBoolean();
    private volatile boolean planned;

    TrackedQuery(String id, String user, String text, QueryScope scope, Consumer<QueryRecord> onEnd) {
        this.id = id;
        this.user = user;
        this.text = text;
        this.scope = scope;
        this.onEnd = onEnd;
    }

    /** The same rows, counted. The statement ends with them. */
    public BatchStream watch(BatchStream stream) {
        planned = true;
        return new BatchStream() {
            /** Dropped at the close, since a client may keep its statement, and the stream has the whole plan. */
            private volatile BatchStream open = stream;

            @Override
            public @Nullable Batch next() {
                try {
                    scope.check();
                    Batch batch = open.next();
                    if (batch == null) {
                        finish();
                    } else {
                        rows.addAndGet(batch.size());
                    }
                    return batch;
                } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
                    fail(MullionException.of(failure));
                    throw failure;
                }
            }

            @Override
            public void close() {
                // A reader that has seen enough has not failed.
                scope.reason().ifPresentOrElse(TrackedQuery.this::fail, TrackedQuery.this::finish);
                open.close();
                open = ENDED;
            }
        };
    }

    public void finish() {
        end(State.FINISHED, Optional.empty());
    }

    public void fail(MullionException failure) {
        end(failure.code() == ErrorCode.CANCELLED ? State.CANCELLED : State.FAILED, Optional.of(failure));
    }

    void cancel(MullionException why) {
        scope.cancel(why);
    }

    QueryRecord now() {
        State working = planned
                        || scope.progress().isGuessing()
                        || scope.progress().written().get() > 0
                ? State.RUNNING
                : State.PLANNING;
        return record(scope.progress().isQueued() ? State.QUEUED : working, Optional.empty());
    }

    private void end(State state, Optional<MullionException> error) {
        if (ended.compareAndSet(false, true)) {
            scope.progress().holding().close();
            onEnd.accept(record(state, error));
        }
    }

    private QueryRecord record(State state, Optional<MullionException> error) {
        Duration elapsed = Duration.ofNanos(System.nanoTime() - startedNanos);
        return new QueryRecord(
                id,
                user,
                text,
                state,
                started,
                elapsed,
                rows.get() + scope.progress().written().get(),
                scope.progress().reads(),
                error);
    }
}
