package dev.mullion.engine.batch;

import com.google.common.util.concurrent.Monitor;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Carries items from producers, each on a thread of its own, to whoever takes them. A producer waits while the queue is
 * full, and stops when the scope is cancelled. Its failure comes after the items before it, and is never taken for the
 * end. Thread-safe.
 */
public final class BoundedQueue<T> {
    private static final Duration SLOW_TO_STOP = Duration.ofSeconds(10);

    private final QueryScope scope;
    private final int mostItems;
    private final long mostBytes;
    private final ToLongFunction<T> size;
    private final Monitor monitor = new Monitor();

    // All guarded by the monitor.
    private final Deque<T> items = new ArrayDeque<>();
    private long bytes;
    private boolean started;
    private int producers;
    private @Nullable MullionException failure;

    public BoundedQueue(QueryScope scope, int mostItems, long mostBytes, ToLongFunction<T> size) {
        this.scope = scope;
        this.mostItems = mostItems;
        this.mostBytes = mostBytes;
        this.size = size;
        scope.onCancel(this::wake);
    }

    /** Starts a producer, which hands its items to the consumer. All must be started before any item is taken. */
    public void produce(Executor threads, Consumer<Consumer<T>> producer) {
        change(() -> {
            started = true;
            producers++;
        });
        try {
            threads.execute(() -> run(producer));
        } catch (RuntimeException | Error noThread) {
            finish(MullionException.of(noThread));
            throw noThread;
        }
    }

    /** The next item if there is one now; throws a producer's failure in place of the last. */
    public @Nullable T poll() {
        monitor.enter();
        try {
            T item = items.poll();
            if (item == null && failure != null) {
                throw failure;
            }
            bytes -= item == null ? 0 : size.applyAsLong(item);
            return item;
        } finally {
            monitor.leave();
        }
    }

    /** The next item, or null after the last. For a queue that one thread takes from. */
    public @Nullable T take() {
        await(() -> isReady() || scope.isCancelled());
        scope.check();
        return poll();
    }

    /** Whether {@link #poll} would give an item, a failure or the end. */
    public boolean isReady() {
        return read(() -> !items.isEmpty() || failure != null || hasEnded());
    }

    public boolean isFull() {
        return read(() -> items.size() >= mostItems || bytes >= mostBytes);
    }

    /** Whether no more will come. */
    public boolean hasEnded() {
        return read(() -> started && producers == 0);
    }

    /** The items that wait, if they are all that are left and no producer has failed. */
    public Optional<List<T>> rest() {
        return read(() -> hasEnded() && failure == null ? Optional.of(List.copyOf(items)) : Optional.empty());
    }

    /** Waits for a condition. It is looked at whenever the queue changes or is woken, and when the scope is cancelled. */
    public void await(BooleanSupplier condition) {
        try {
            monitor.enterWhen(monitor.newGuard(condition));
            monitor.leave();
        } catch (InterruptedException interrupted) {
            throw MullionException.interrupted();
        }
    }

    /** The same for a time at most; tells whether the condition came true. */
    public boolean await(BooleanSupplier condition, Duration most) {
        try {
            boolean met = monitor.enterWhen(monitor.newGuard(condition), most);
            if (met) {
                monitor.leave();
            }
            return met;
        } catch (InterruptedException interrupted) {
            throw MullionException.interrupted();
        }
    }

    /** Has those who wait look at their conditions again. */
    public void wake() {
        change(() -> {});
    }

    /** Waits until the producers have stopped, and so have given back what they held. */
    public void awaitProducers() {
        if (monitor.enterWhenUninterruptibly(monitor.newGuard(() -> producers == 0), SLOW_TO_STOP)) {
            monitor.leave();
        } else {
            LoggerFactory.getLogger(BoundedQueue.class).warn("A source is slow to stop");
        }
    }

    private void run(Consumer<Consumer<T>> producer) {
        MullionException met = null;
        try {
            producer.accept(this::put);
        } catch (Throwable thrown) {
            met = MullionException.of(thrown);
        }
        finish(met);
    }

    private void put(T item) {
        change(() -> {
            items.add(item);
            bytes += size.applyAsLong(item);
        });
        await(() -> !isFull() || scope.isCancelled());
        scope.check();
    }

    private void finish(@Nullable MullionException met) {
        change(() -> {
            failure = failure == null ? met : failure;
            producers--;
        });
    }

    private void change(Runnable change) {
        read(() -> {
            change.run();
            return this;
        });
    }

    private <V> V read(Supplier<V> value) {
        monitor.enter();
        try {
            return value.get();
        } finally {
            monitor.leave();
        }
    }
}
