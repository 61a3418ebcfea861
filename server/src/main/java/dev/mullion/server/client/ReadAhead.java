package dev.mullion.server.client;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.batch.BoundedQueue;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Holding;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads and encodes a result on a worker, about one reply ahead of the client. So the next reply is made while the
 * client decodes one, and a client that reads slowly slows its query down. One thread at a time takes from it.
 */
public final class ReadAhead<E extends EncodedRows<E>> {
    /** Avatica's driver takes about ten times as much heap to decode a reply. */
    private static final long REPLY_BYTES = 512 << 10;

    private static final Duration FIRST_ROW_WAIT = Duration.ofMillis(900);

    /**
     * Once there are rows, how long more may take to come: enough for a small result to end in its first reply. Even an
     * early batch goes at once, so that the client decodes it while the source computes the next.
     */
    private static final Duration LINGER = Duration.ofMillis(20);

    /** The rows for one reply, perhaps none, and whether the result ends with them. */
    public record Taken<E extends EncodedRows<E>>(List<E> parts, boolean last) {
        public int count() {
            return parts.stream().mapToInt(E::count).sum();
        }
    }

    private final BoundedQueue<E> queue;
    private final Holding holding;
    private final AtomicInteger readyRows = new AtomicInteger();

    /** What is left of the part that the last reply ended in. */
    private @Nullable E begun;

    private long begunBytes;
    private volatile boolean over;

    /** Takes over the stream, and closes it at its end, after so many rows, or on cancel. */
    ReadAhead(
            BatchStream rows,
            EncodedRows.Encoder<E> encoder,
            long mostRows,
            QueryScope scope,
            Executor workers,
            Holding holding) {
        this.holding = holding;
        queue = new BoundedQueue<>(scope, Integer.MAX_VALUE, REPLY_BYTES, E::bytes);
        try {
            queue.produce(workers, parts -> read(rows, encoder, mostRows, scope, parts));
        } catch (RuntimeException | Error noThread) {
            rows.close();
            throw noThread;
        }
    }

    /** Waits about a second at most. A failure is thrown once the rows before it have been taken. */
    public Taken<E> take(int mostRows) {
        if (begun != null || queue.await(queue::isReady, FIRST_ROW_WAIT)) {
            awaitRows(Math.min(mostRows, Batch.EARLY_ROWS), LINGER);
        }
        List<E> parts = new ArrayList<>();
        // Only those that are there now, or a quick source would make the reply as long as the result.
        for (int wanted = Math.min(mostRows, readyRows.get()); wanted > 0; ) {
            E part = begun == null ? queue.poll() : begun;
            if (part == null) {
                break;
            }
            begunBytes = begun == null ? part.bytes() : begunBytes;
            begun = part.count() > wanted ? part.part(wanted, part.count()) : null;
            holding.release(begun == null ? begunBytes : 0);
            parts.add(begun == null ? part : part.part(0, wanted));
            readyRows.addAndGet(-Math.min(wanted, part.count()));
            wanted -= part.count();
        }
        boolean drained = queue.hasEnded() && readyRows.get() == 0;
        over = drained && (parts.isEmpty() || queue.rest().isPresent());
        // Polling the drained queue throws its failure, if it has one.
        return new Taken<>(parts, over && queue.poll() == null);
    }

    /** Whether the result ends well within the time, with no more than so many rows. */
    public boolean endsWithin(Duration time, int rows) {
        awaitRows(rows + 1, time);
        return queue.rest().isPresent() && readyRows.get() <= rows;
    }

    /** Whether the last row, or the failure, has been taken. */
    boolean isOver() {
        return over;
    }

    private void awaitRows(int rows, Duration most) {
        queue.await(() -> queue.hasEnded() || queue.isFull() || readyRows.get() >= rows, most);
    }

    private void read(
            BatchStream rows, EncodedRows.Encoder<E> encoder, long mostRows, QueryScope scope, Consumer<E> parts) {
        try (rows) {
            for (long left = mostRows; left > 0; ) {
                scope.check();
                Batch batch = rows.next();
                if (batch == null) {
                    return;
                }
                E part = encode(encoder, batch, (int) Math.min(batch.size(), left), scope);
                left -= part.count();
                readyRows.addAndGet(part.count());
                parts.accept(part);
            }
        }
    }

    /** The query must fail before its stream is closed, or it would be recorded as one whose reader had seen enough. */
    private E encode(EncodedRows.Encoder<E> encoder, Batch batch, int count, QueryScope scope) {
        try {
            E part = encoder.encode(batch, count);
            holding.add(part.bytes());
            return part;
        } catch (RuntimeException | Error thrown) {
            scope.cancel(MullionException.of(thrown));
            throw thrown;
        }
    }
}
