package dev.mullion.engine.admin.schedule;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Repeats named jobs, each on a thread of its own while it runs, so that one waiting for a source holds up no other.
 * Nothing runs until it is started, which only a server does. Thread-safe.
 */
public final class Scheduler implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(30);
    private static final long STOP_SECONDS = 10;

    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Daemons.named("background"));
    private final ExecutorService threads = Executors.newCachedThreadPool(Daemons.named("background"));

    // All guarded by this.
    private final Map<String, Entry> entries = new HashMap<>();

    /** The steps that are running, also those of a job that has since been replaced or unscheduled. */
    private final Map<Entry, QueryScope> running = new HashMap<>();

    private boolean started;
    private boolean closed;

    /** One step of a job. One that throws is tried again, ever more slowly while it keeps failing. */
    @FunctionalInterface
    public interface Job {
        /** Does the step, and gives the time to wait before the next. The scope has no deadline. */
        Duration run(QueryScope scope);
    }

    private static final class Entry {
        private final String name;
        private final Duration retry;
        private final Job job;

        /** Guarded by the scheduler. */
        private @Nullable ScheduledFuture<?> next;

        // Both written by one step at a time.
        private volatile int failures;
        private volatile List<String> warnings = List.of();

        Entry(String name, Duration retry, Job job) {
            this.name = name;
            this.retry = retry;
            this.job = job;
        }
    }

    public Scheduler() {
        timer.setRemoveOnCancelPolicy(true);
    }

    /**
     * Runs the job now and from then on, in place of any of that name, whose running step is left to end.
     *
     * @param retry the wait after a first failure
     */
    public synchronized void schedule(String name, Duration retry, Job job) {
        unschedule(name);
        Entry entry = new Entry(name, retry, job);
        entries.put(name, entry);
        plan(entry, Duration.ZERO);
    }

    /** Starts no more steps of the job. */
    public synchronized void unschedule(String name) {
        Entry entry = entries.remove(name);
        if (entry != null && entry.next != null) {
            entry.next.cancel(false);
        }
    }

    /** As {@link #unschedule}, and cancels every step of that name that is running, without waiting for it. */
    public void cancel(String name) {
        List<QueryScope> steps;
        synchronized (this) {
            unschedule(name);
            steps = running.entrySet().stream()
                    .filter(step -> step.getKey().name.equals(name))
                    .map(Map.Entry::getValue)
                    .toList();
        }
        steps.forEach(QueryScope::cancel);
    }

    /** Runs something once, at once, started or not. */
    public void execute(Runnable task) {
        threads.execute(task);
    }

    public synchronized void start() {
        if (!started) {
            started = true;
            entries.values().forEach(entry -> plan(entry, Duration.ZERO));
        }
    }

    /** Cancels the running steps, and waits a little for them. */
    @Override
    public void close() {
        List<QueryScope> steps;
        synchronized (this) {
            closed = true;
            steps = List.copyOf(running.values());
        }
        steps.forEach(QueryScope::cancel);
        timer.shutdownNow();
        threads.shutdown();
        try {
            if (!threads.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("Background work did not stop within {} seconds", STOP_SECONDS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void plan(Entry entry, Duration wait) {
        running.remove(entry);
        if (started && isCurrent(entry)) {
            entry.next = timer.schedule(
                    () -> threads.execute(() -> step(entry)),
                    TimeUnit.MICROSECONDS.convert(wait),
                    TimeUnit.MICROSECONDS);
        }
    }

    private synchronized boolean isCurrent(Entry entry) {
        return !closed && entry.equals(entries.get(entry.name));
    }

    private void step(Entry entry) {
        // A new scope each time: one that lasted would remember every child it ever had.
        QueryScope scope = new QueryScope();
        synchronized (this) {
            if (!isCurrent(entry)) {
                return;
            }
            running.put(entry, scope);
        }
        Duration wait;
        try {
            wait = entry.job.run(scope.withoutDeadline());
            entry.failures = 0;
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | AssertionError failure) {
            int failures = entry.failures;
            if (failures == 0 && scope.reason().isEmpty()) {
                LOG.warn(
                        "{} failed, and will be tried again: {}",
                        entry.name,
                        MullionException.of(failure).getMessage());
            }
            Duration doubled = entry.retry.multipliedBy(1L << Math.min(failures, 16));
            wait = Collections.min(List.of(doubled, LONGEST_BACKOFF));
            entry.failures = failures + 1;
        }
        logNew(entry, scope.warnings());
        plan(entry, wait);
    }

    /** No client reads a step's warnings. One that the step before gave too has been logged. */
    private static void logNew(Entry entry, List<String> warnings) {
        warnings.stream()
                .filter(warning -> !entry.warnings.contains(warning))
                .forEach(warning -> LOG.warn("{}: {}", entry.name, warning));
        entry.warnings = warnings;
    }
}
