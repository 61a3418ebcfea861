package dev.mullion.server.avatica;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Result;
import dev.mullion.server.client.ClientStatement;
import dev.mullion.server.client.ReadAhead;
import java.lang.ref.SoftReference;
import java.time.Duration;
import java.util.List;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A client's place in a result. It hands out each row once, and the last frame again if its reply was lost. */
final class FrameCursor {
    /** What the driver asks for when its user has set no fetch size; frames this small are several times slower. */
    private static final int DRIVER_DEFAULT_FETCH_SIZE = 100;

    private static final Duration QUICK = Duration.ofMillis(50);
    private static final int FEW_ROWS = 1_000;

    private final Result.Rows rows;
    private final Serialization wire;
    private final ReadAhead<FrameRows> reader;
    private final ClientStatement statement;
    private volatile boolean fetched;

    // All guarded by this.
    private long offset;
    private long previousOffset;
    private @Nullable MullionException failure;

    /** Soft, so that statements that a client never closes cannot fill the heap. */
    private SoftReference<Meta.Frame> previous = new SoftReference<>(Meta.Frame.MORE);

    FrameCursor(Result.Rows rows, Serialization wire, ClientStatement statement, long mostRows) {
        this.wire = wire;
        this.rows = rows;
        this.statement = statement;
        this.reader = statement.read(rows.stream(), (batch, count) -> FrameRows.of(batch, count, rows, wire), mostRows);
    }

    Result.Rows rows() {
        return rows;
    }

    boolean wasFetched() {
        return fetched;
    }

    /** The whole result if it is small and comes quickly, which then counts as fetched; else a frame with no rows. */
    synchronized Meta.Frame wholeIfQuick() {
        return reader.endsWithin(QUICK, FEW_ROWS) ? fetch(0, FEW_ROWS, wire) : Meta.Frame.MORE;
    }

    /** The rows from an offset on: none, in an unfinished frame, while the query is still working. */
    synchronized Meta.Frame fetch(long from, int fetchSize, Serialization asked) {
        if (asked != wire) {
            throw ErrorCode.PROTOCOL.error("rows must be fetched in the serialization that ran the query");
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
            statement.cancel(failed);
            throw failed;
        }
    }

    private Meta.Frame replay(long from) {
        Meta.Frame frame = previous.get();
        if (from != previousOffset || frame == null) {
            throw ErrorCode.PROTOCOL.error(
                    "rows were asked for from " + from + ", but the result is at " + offset + "; run the query again");
        }
        return frame;
    }

    private Meta.Frame advance(int maxRows) {
        ReadAhead.Taken<FrameRows> taken = reader.take(maxRows);
        List<Object> encoded =
                taken.parts().stream().flatMap(part -> part.elements().stream()).toList();
        Meta.Frame frame = new Meta.Frame(offset, taken.last(), encoded);
        previous = new SoftReference<>(frame);
        previousOffset = offset;
        offset += taken.count();
        return frame;
    }
}
