package dev.mullion.connectors.mongo;

import com.google.common.base.Throwables;
import com.google.common.collect.AbstractIterator;
import com.mongodb.client.MongoCursor;
import dev.mullion.engine.error.ErrorCode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.bson.codecs.BsonDocumentCodec;
import org.jspecify.annotations.Nullable;

/** A cursor's documents. Its next batch is fetched on another thread while this one decodes, so the server does not wait for that. */
final class FetchedAhead extends AbstractIterator<BsonDocument> {
    private static final BsonDocumentCodec CODEC = new BsonDocumentCodec();

    private final MongoCursor<RawBsonDocument> cursor;
    private final Executor threads;
    private Iterator<RawBsonDocument> current = Collections.emptyIterator();
    private CompletableFuture<List<RawBsonDocument>> next; // guarded by this
    private boolean stopped; // guarded by this

    FetchedAhead(MongoCursor<RawBsonDocument> cursor, Executor threads) {
        this.cursor = cursor;
        this.threads = threads;
        this.next = CompletableFuture.completedFuture(fetch());
    }

    /** Begins no further fetch, and gives the one that may be under way. */
    synchronized CompletableFuture<?> stop() {
        stopped = true;
        return next;
    }

    /** Only once the last fetch has ended. */
    void close() {
        cursor.close();
    }

    @Override
    protected @Nullable BsonDocument computeNext() {
        if (!current.hasNext()) {
            try {
                current = pending().join().iterator();
            } catch (CompletionException failed) {
                Throwables.throwIfUnchecked(Objects.requireNonNullElse(failed.getCause(), failed));
                throw failed;
            }
            if (!current.hasNext()) {
                return endOfData();
            }
            fetchNext();
        }
        return current.next().decode(CODEC);
    }

    private synchronized CompletableFuture<List<RawBsonDocument>> pending() {
        return next;
    }

    private synchronized void fetchNext() {
        next = stopped
                ? CompletableFuture.failedFuture(ErrorCode.CANCELLED.error("the query was closed"))
                : cursor.getServerCursor() == null
                        ? CompletableFuture.completedFuture(fetch())
                        : CompletableFuture.supplyAsync(this::fetch, threads);
    }

    /** Empty only at the end. */
    private List<RawBsonDocument> fetch() {
        List<RawBsonDocument> batch = new ArrayList<>();
        for (int left = cursor.hasNext() ? cursor.available() : 0; left > 0; left--) {
            batch.add(cursor.next());
        }
        return batch;
    }
}
