package dev.mullion.engine.batch;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Each;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;

/** Reads the parts of one fragment, each on its own thread. The first failure of any stops them all, and is the one reported. */
public final class ParallelParts {
    private static final int QUEUED_BATCHES = 4;
    private static final Executor THREADS =
            task -> Daemons.named("part").newThread(task).start();

    private ParallelParts() {}

    /** The batches of all parts as they come. Each is opened exactly once, even if the scope is cancelled, so it can give back what it holds. */
    public static BatchStream mixed(List<Function<QueryScope, BatchStream>> openers, QueryScope outer) {
        return start(openers, outer.child());
    }

    /** The same parts, each a stream of its own. Closing one stops them all. */
    public static List<BatchStream> apart(List<Function<QueryScope, BatchStream>> openers, QueryScope outer) {
        QueryScope scope = outer.child();
        return Each.map(openers, opener -> start(List.of(opener), scope));
    }

    private static BatchStream start(List<Function<QueryScope, BatchStream>> openers, QueryScope scope) {
        BoundedQueue<Batch> queue =
                new BoundedQueue<>(scope, QUEUED_BATCHES * openers.size(), Long.MAX_VALUE, Batch::bytes);
        openers.forEach(opener -> queue.produce(THREADS, batches -> {
            try {
                opener.apply(scope).drainTo(batches);
            } catch (RuntimeException | Error failure) {
                scope.cancel(MullionException.of(failure));
                throw failure;
            }
        }));
        return BatchStream.of(queue::take, () -> {
            scope.cancel();
            queue.awaitProducers();
        });
    }
}
