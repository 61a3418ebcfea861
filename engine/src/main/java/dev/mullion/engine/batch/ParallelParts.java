package dev.mullion.engine.batch;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Reads the parts of one fragment, each on its own thread into a short queue. The first failure of any stops them all,
 * and is the one reported.
 */
public final class ParallelParts implements BatchStream {
    private static final int QUEUED_BATCHES = 4;
    private static final Duration MOST_WAIT = Duration.ofSeconds(10);

    private final QueryScope scope;
    private final CountDownLatch done;

    // All guarded by this.
    private final List<Deque<Batch>> queues = new ArrayList<>();
    private final BitSet ended = new BitSet();
    private int turn;

    /** Starts the parts. Each is opened exactly once, even if the scope is cancelled, so it can give back what it holds. */
    public static ParallelParts start(List<Function<QueryScope, BatchStream>> openers, QueryScope scope) {
        ParallelParts parts = new ParallelParts(openers.size(), scope.child());
        parts.scope.onCancel(parts::wake);
        for (int index = 0; index < openers.size(); index++) {
            int part = index;
            Thread thread = new Thread(() -> parts.read(part, openers.get(part)), "mullion-part");
            thread.setDaemon(true);
            thread.start();
        }
        return parts;
    }

    private ParallelParts(int count, QueryScope scope) {
        this.scope = scope;
        done = new CountDownLatch(count);
        for (int part = 0; part < count; part++) {
            queues.add(new ArrayDeque<>());
        }
    }

    /** The next batch of whichever part has one. */
    @Override
    public synchronized @Nullable Batch next() {
        while (true) {
            scope.check();
            for (int tried = 0; tried < queues.size(); tried++) {
                turn = (turn + 1) % queues.size();
                if (!queues.get(turn).isEmpty()) {
                    return next(turn);
                }
            }
            if (ended.cardinality() == queues.size()) {
                return null;
            }
            await();
        }
    }

    synchronized int count() {
        return queues.size();
    }

    /** The next batch of one part, or null after its last. */
    synchronized @Nullable Batch next(int part) {
        scope.check();
        while (queues.get(part).isEmpty() && !ended.get(part)) {
            await();
        }
        notifyAll();
        return queues.get(part).poll();
    }

    /** Waits until the source has its connections back. */
    @Override
    public void close() {
        scope.cancel();
        if (!Uninterruptibles.awaitUninterruptibly(done, MOST_WAIT)) {
            LoggerFactory.getLogger(ParallelParts.class).warn("A source is slow to stop");
        }
    }

    private void read(int part, Function<QueryScope, BatchStream> opener) {
        try {
            try (BatchStream rows = opener.apply(scope)) {
                for (Batch batch = rows.next(); batch != null; batch = rows.next()) {
                    put(part, batch);
                }
            }
            end(part);
        } catch (Throwable thrown) {
            // Whatever it is, the part has not ended.
            scope.cancel(MullionException.of(thrown));
        } finally {
            done.countDown();
        }
    }

    private synchronized void put(int part, Batch batch) {
        scope.check();
        while (queues.get(part).size() >= QUEUED_BATCHES) {
            await();
        }
        queues.get(part).add(batch);
        notifyAll();
    }

    private synchronized void end(int part) {
        ended.set(part);
        notifyAll();
    }

    private synchronized void wake() {
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // Every caller loops.
    private synchronized void await() {
        try {
            wait();
        } catch (InterruptedException interrupted) {
            throw MullionException.interrupted();
        }
        scope.check();
    }
}
