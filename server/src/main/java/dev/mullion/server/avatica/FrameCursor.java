package dev.mullion.server.avatica;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Result;
import dev.mullion.server.client.ReadAhead;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A client's place in a result. It hands out each row once, and the last frame again if its reply was lost. */
public final class FrameCursor {
    /** What the driver asks for when its user has set no fetch size; frames this small are several times slower. */
    private static final int DRIVER_DEFAULT_FETCH_SIZE = 100;

    private static final Duration QUICK = Duration.ofMillis(50);
    private static final int FEW_ROWS = 1_000;

    private final Result.Rows rows;
    private final Serialization wire;
    private final ReadAhead reader;
    private final QueryScope scope;
    private volatile boolean fetched;
    private volatile boolean over;

    // All guarded by this.
    private long offset;
    private long previousOffset;
    private @Nullable MullionException failure;

    /** Soft, so that statements that a client never closes cannot fill the heap. */
    private SoftReference<Meta.Frame> previous = new SoftReference<>(Meta.Frame.MORE);

    public FrameCursor(Result.Rows rows, Serialization wire, ReadAhead reader, QueryScope scope) {
        this.wire = wire;
        this.rows = rows;
        this.reader = reader;
        this.scope = scope;
    }

    Result.Rows rows() {
        return rows;
    }

    public boolean wasFetched() {
        return fetched;
    }

    /** Whether the client has been sent the last row, or the error. */
    public boolean isOver() {
        return over;
    }

    /** The whole result if it is small and comes quickly, which then counts as fetched; else a frame with no rows. */
    synchronized Meta.Frame wholeIfQuick() {
        return reader.endsWithin(QUICK, FEW_ROWS) ? fetch(0, FEW_ROWS, wire) : Meta.Frame.MORE;
    }

    /** The rows from an offset on: none, in an unfinished frame, while the query is still working. */
    synchronized Meta.Frame fetch(long from, int fetchSize, Serialization asked) {
        if (asked != wire) {
            throw new MullionException(
                    ErrorCode.PROTOCOL, "rows must be fetched in the serialization that ran the query");
        }
        fetched = true;
        if (failure != null) {
            throw failure;
        }
        if (from != offset) {
            return replay(from);
        }
        try {
            return advance(fetchSize <= 0 || fetchSize == DRIVER_DEFAULT_FETCH_SIZE ? Integer.MAX_VALUE : fetchSize);
        } catch (RuntimeException | Error thrown) {
            // Rows may have been taken and not sent, so no later fetch may succeed.
            MullionException failed = MullionException.of(thrown);
            failure = failed;
            over = true;
            scope.cancel(failed);
            throw failed;
        }
    }

    private Meta.Frame replay(long from) {
        Meta.Frame frame = previous.get();
        if (from != previousOffset || frame == null) {
            throw new MullionException(
                    ErrorCode.PROTOCOL,
                    "rows were asked for from " + from + ", but the result is at " + offset + "; run the query again");
        }
        return frame;
    }

    private Meta.Frame advance(int maxRows) {
        ReadAhead.Taken taken = reader.take(maxRows);
        List<Object> encoded =
                taken.parts().stream().flatMap(part -> part.elements().stream()).toList();
        Meta.Frame frame = new Meta.Frame(offset, taken.last(), encoded);
        previous = new SoftReference<>(frame);
        previousOffset = offset;
        over = taken.last();
        offset += taken.count();
        return frame;
    }
}
