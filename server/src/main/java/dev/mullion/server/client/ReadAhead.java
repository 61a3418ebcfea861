package dev.mullion.server.client;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.server.avatica.EncodedRows;
import dev.mullion.server.avatica.Serialization;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads and encodes a result on a worker, about a frame ahead of the client. So the next frame is made while the client
 * decodes one, and no HTTP thread waits on a query for long.
 */
public final class ReadAhead {
    /** The driver takes about ten times as much heap to decode a frame. */
    static final long FRAME_BYTES = 512 << 10;

    private static final Duration FIRST_ROW_WAIT = Duration.ofMillis(900);

    /**
     * Once there are rows, how long more may take to come: enough for a small result to end in its first frame. Even an
     * early batch goes at once, so that the client decodes it while the source computes the next.
     */
    private static final Duration LINGER = Duration.ofMillis(20);

    /** The rows for one frame, perhaps none, and whether the result ends with them. */
    public record Taken(List<EncodedRows> parts, boolean last) {
        public int count() {
            return parts.stream().mapToInt(EncodedRows::count).sum();
        }
    }

    private final QueryScope scope;

    // All guarded by this.
    private final Deque<EncodedRows> ready = new ArrayDeque<>();
    private int readyRows;
    private long readyBytes;
    private boolean ended;
    private @Nullable MullionException failure;

    private ReadAhead(QueryScope scope) {
        this.scope = scope;
    }

    /** Takes over the stream, and closes it at its end, after {@code maxRows} (if positive) or on cancel. */
    static ReadAhead start(Result.Rows rows, Serialization wire, long maxRows, QueryScope scope, Executor workers) {
        ReadAhead reader = new ReadAhead(scope);
        try {
            workers.execute(() -> reader.read(rows, wire, maxRows > 0 ? maxRows : Long.MAX_VALUE));
        } catch (RuntimeException | Error noThread) {
            rows.stream().close();
            throw noThread;
        }
        return reader;
    }

    /** Waits about a second at most. A failure is thrown once the rows before it have been taken. */
    public synchronized Taken take(int maxRows) {
        await(() -> ended || !ready.isEmpty(), FIRST_ROW_WAIT);
        if (!ready.isEmpty()) {
            await(() -> ended || isFull() || readyRows >= Math.min(maxRows, Batch.EARLY_ROWS), LINGER);
        } else if (failure != null) {
            throw failure;
        }
        List<EncodedRows> parts = new ArrayList<>();
        int wanted = maxRows;
        while (wanted > 0 && !ready.isEmpty()) {
            EncodedRows part = ready.removeFirst();
            if (part.count() > wanted) {
                ready.addFirst(part.part(wanted, part.count()));
                part = part.part(0, wanted);
            }
            parts.add(part);
            wanted -= part.count();
            readyRows -= part.count();
            readyBytes -= part.bytes();
        }
        notifyAll();
        return new Taken(parts, ended && failure == null && ready.isEmpty());
    }

    /** Whether the result ends well within the time, with no more than so many rows. */
    public synchronized boolean endsWithin(Duration time, int rows) {
        await(() -> ended || isFull() || readyRows > rows, time);
        return ended && failure == null && readyRows <= rows;
    }

    private void read(Result.Rows rows, Serialization wire, long maxRows) {
        BatchStream stream = rows.stream();
        MullionException failed = null;
        QueryScope.Registration wakeUp = scope.onCancel(this::wake);
        try (wakeUp;
                stream) {
            long remaining = maxRows;
            while (remaining > 0) {
                awaitRoom();
                Batch batch = stream.next();
                if (batch == null) {
                    break;
                }
                int count = (int) Math.min(batch.size(), remaining);
                remaining -= count;
                add(encode(batch, count, rows, wire));
            }
        } catch (RuntimeException | Error thrown) {
            failed = MullionException.of(thrown);
        }
        end(failed);
    }

    /** The query must fail before its stream is closed, or it would be recorded as one whose reader had seen enough. */
    private EncodedRows encode(Batch batch, int count, Result.Rows rows, Serialization wire) {
        try {
            return EncodedRows.of(batch, count, rows, wire);
        } catch (RuntimeException | Error thrown) {
            scope.cancel(MullionException.of(thrown));
            throw thrown;
        }
    }

    private synchronized void awaitRoom() {
        scope.check();
        while (isFull()) {
            pause(Long.MAX_VALUE);
            scope.check();
        }
    }

    private synchronized void add(EncodedRows rows) {
        ready.addLast(rows);
        readyRows += rows.count();
        readyBytes += rows.bytes();
        notifyAll();
    }

    private synchronized void end(@Nullable MullionException failed) {
        ended = true;
        failure = failed;
        notifyAll();
    }

    private synchronized void wake() {
        notifyAll();
    }

    private boolean isFull() {
        return readyBytes >= FRAME_BYTES;
    }

    private void await(BooleanSupplier condition, Duration most) {
        long deadline = System.nanoTime() + most.toNanos();
        while (!condition.getAsBoolean() && deadline - System.nanoTime() > 0) {
            pause(deadline - System.nanoTime());
        }
    }

    private void pause(long nanos) {
        try {
            TimeUnit.NANOSECONDS.timedWait(this, nanos);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw new MullionException(ErrorCode.CANCELLED, "the server is stopping");
        }
    }
}
