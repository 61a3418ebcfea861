package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.physical.Boundedness;
import dev.mullion.engine.plan.physical.PhysicalPlan;
import dev.mullion.engine.scope.Daemons;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.SharedSnapshots;
import dev.mullion.engine.source.Remote;
import dev.mullion.engine.source.SourceConvention;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs placed plans within one engine's limits. Thread-safe. */
public final class QueryRunner implements AutoCloseable {
    private static final double STEPS_A_SECOND = 1e8;

    private final ExecutorService threads = Daemons.pool("query");
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, Daemons.named("timer"));
    private final Set<RunningQuery> running = ConcurrentHashMap.newKeySet();
    private final Admission admission;
    private final DuckDbExecutor executor;
    private final Duration timeout;
    private final double maxWork;
    private final SpillSpace spill;
    private final AtomicLong spooledBytes = new AtomicLong();

    public QueryRunner(long memoryBytes, SpillSpace spill, QueueLimits turns, Duration timeout, double maxWork) {
        this.maxWork = maxWork;
        this.admission = new Admission(turns);
        this.executor = new DuckDbExecutor(memoryBytes, spill, threads);
        this.spill = spill;
        this.timeout = timeout;
        timer.setRemoveOnCancelPolicy(true);
        // The timer's thread is woken by each deadline that comes before all it has, so it always has an earlier one.
        Future<?> unused = timer.scheduleWithFixedDelay(() -> {}, 1, 1, TimeUnit.SECONDS);
    }

    /** The plan's rows. One of too much work is refused here; nothing starts until the first row is asked for. */
    public BatchStream run(PhysicalPlan plan, QueryScope scope) {
        if (plan.endless()) {
            // It lasts as long as its reader does, and no file could take the rest of its rows.
            return new RunningQuery(plan, scope.withoutDeadline(), Optional.empty());
        }
        RunningQuery query = bounded(plan, scope, Optional.empty());
        SpoolingStream spool = new SpoolingStream(query, scope, new BatchFile(spill, spooledBytes));
        query.makeWay = () -> spool.makeWay(threads);
        return spool;
    }

    /** Whether a query that reads this very source is running or waiting. */
    public boolean reads(SourceConvention source) {
        return running.stream()
                .flatMap(query -> Remote.within(query.plan.placement().plan()).stream())
                .anyMatch(remote -> remote.convention().equals(source));
    }

    public SpillSpace spill() {
        return spill;
    }

    /** A folder that only this user can read, and that is cleared when this process has ended. */
    public Path spillFolder() throws IOException {
        return executor.folder();
    }

    /** Does work that comes before a run, such as finding a file's columns, under the time limit of a run. */
    public <T> T inTime(QueryScope scope, Function<QueryScope, T> work) {
        QueryScope timed = scope.child();
        Future<?> deadline = deadline(timed);
        try {
            return work.apply(timed);
        } finally {
            deadline.cancel(false);
        }
    }

    /** Runs the plan to its end and drops its rows. */
    public Measurements measure(PhysicalPlan plan, QueryScope scope) {
        Boundedness.requireEnd(plan.placement().plan(), "EXPLAIN ANALYZE");

        Measurements measurements = new Measurements();
        bounded(plan, scope, Optional.of(measurements)).drainTo(measurements.totalMeter()::count);
        measurements.totalMeter().add(0);
        return measurements;
    }

    @Override
    public void close() {
        running.forEach(RunningQuery::close);
        timer.shutdownNow();
        threads.shutdown();
        executor.close();
    }

    private RunningQuery bounded(PhysicalPlan plan, QueryScope scope, Optional<Measurements> analysis) {
        Optional<MullionException> excess = plan.work().requireAtMost(maxWork);
        RunningQuery query = new RunningQuery(plan, scope.child(), analysis);
        query.excess = excess;
        return query;
    }

    private Future<?> deadline(QueryScope scope) {
        return scope.timeout(timeout)
                .<Future<?>>map(limit -> timer.schedule(
                        () -> threads.execute(() -> scope.cancel(timedOut(limit))),
                        limit.toMillis(),
                        TimeUnit.MILLISECONDS))
                .orElseGet(CompletableFuture::new);
    }

    private static MullionException timedOut(Duration timeout) {
        return ErrorCode.TIMEOUT.error("the query ran longer than " + words(timeout)
                + " (limits.query_timeout, the user's own, or statement_timeout)");
    }

    static String words(Duration time) {
        return time.toMillis() % 1000 == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
    }

    /** One run. It gives back all it holds as soon as it ends, fails or is cancelled, whether or not anyone reads on. */
    private final class RunningQuery implements BatchStream {
        private final PhysicalPlan plan;
        private final QueryScope scope;
        private final Optional<Measurements> analysis;
        private volatile Runnable makeWay = () -> {};

        /** Present if it is guessed to take too much work, so that it runs only as long as the allowed steps would take. */
        private volatile Optional<MullionException> excess = Optional.empty();

        // All guarded by this.
        private final Deque<Runnable> releases = new ArrayDeque<>();
        private @Nullable BatchStream rows;
        private boolean whole;

        RunningQuery(PhysicalPlan plan, QueryScope scope, Optional<Measurements> analysis) {
            this.plan = plan;
            this.scope = scope;
            this.analysis = analysis;
        }

        @Override
        public synchronized @Nullable Batch next() {
            if (whole) {
                return null;
            }
            try {
                scope.check();
                if (rows == null) {
                    rows = start();
                }
                Batch batch = rows.next();
                // A cancelled source may seem to have ended.
                scope.check();
                if (batch == null) {
                    whole = true;
                    releaseAndStop();
                }
                return batch;
            } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
                scope.cancel(MullionException.of(failure));
                release();
                scope.check();
                throw failure;
            }
        }

        @Override
        public void close() {
            // First, and without the lock, to wake a reader that holds it.
            scope.cancel();
            release();
        }

        private synchronized void releaseAndStop() {
            release();
            scope.cancel();
        }

        private BatchStream start() {
            running.add(this);
            releases.push(() -> running.remove(this));
            releases.push(scope.onCancel(() -> threads.execute(this::release))::close);
            Future<?> deadline = deadline(scope);
            releases.push(() -> deadline.cancel(false));

            Admission.Ticket ticket = admission.admit(plan.connections(), scope, makeWay);
            releases.push(ticket::close);
            excess.map(why -> timer.schedule(
                            () -> threads.execute(() -> scope.cancel(why)),
                            (long) Math.max(1, maxWork / STEPS_A_SECOND),
                            TimeUnit.SECONDS))
                    .ifPresent(bound -> releases.push(() -> bound.cancel(false)));
            Optional<SharedSnapshots> moment = plan.connections()
                    .snapshots()
                    .filter(_sources -> scope.moment().isEmpty())
                    .map(sources -> new SharedSnapshots(scope, sources));
            moment.ifPresent(shared -> releases.push(shared::close));
            Run run = new Run(
                    executor,
                    moment.map(scope::at).orElse(scope),
                    analysis.orElseGet(Measurements::new),
                    analysis.isPresent(),
                    ticket,
                    () -> new BatchFile(spill, spooledBytes),
                    new HashMap<>(),
                    Optional.empty());
            for (PhysicalPlan.SharedTable table : plan.shared()) {
                SharedCopy copy = new SharedCopy(new ArrayList<>(), run.files().get());
                releases.push(copy.rest()::close);
                copy.fill(table.rows().accept(run), scope);
                run.copies().put(table.table(), copy);
            }
            BatchStream stream = plan.root().accept(run);
            releases.push(stream::close);
            moment.ifPresent(shared -> releases.push(shared.lifetime()::cancel));
            return stream;
        }

        private synchronized void release() {
            while (!releases.isEmpty()) {
                try {
                    releases.pop().run();
                } catch (RuntimeException failure) {
                    LoggerFactory.getLogger(QueryRunner.class).warn("Could not release what a query held", failure);
                }
            }
        }
    }
}
