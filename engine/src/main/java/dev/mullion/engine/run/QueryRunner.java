package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.physical.Boundedness;
import dev.mullion.engine.plan.physical.ConnectionNeeds;
import dev.mullion.engine.plan.physical.RowFlow;
import dev.mullion.engine.plan.physical.Work;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.engine.scope.Planning;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.scope.SharedSnapshots;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Source;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Runs placed plans within one engine's limits. Thread-safe. */
public final class QueryRunner implements AutoCloseable {
    private static final int IDLE_THREAD_SECONDS = 10;

    private final ExecutorService threads = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            daemons("mullion-query"));
    private final ScheduledThreadPoolExecutor timer = new ScheduledThreadPoolExecutor(1, daemons("mullion-timer"));
    private final Set<RunningQuery> running = ConcurrentHashMap.newKeySet();
    private final Admission admission;
    private final Executor executor;
    private final Duration timeout;
    private final double maxWork;
    private final SpillSpace spill;
    private final AtomicLong spooledBytes = new AtomicLong();

    public QueryRunner(long memoryBytes, SpillSpace spill, QueueLimits turns, Duration timeout, double maxWork) {
        this.maxWork = maxWork;
        this.admission = new Admission(turns);
        this.executor = new SharingExecutor(
                new StagedExecutor(new DuckDbExecutor(memoryBytes, spill, threads)),
                () -> new BatchFile(spill, spooledBytes));
        this.spill = spill;
        this.timeout = timeout;
        timer.setRemoveOnCancelPolicy(true);
        // The timer's thread is woken by each deadline that comes before all it has, so it always has an earlier one.
        Future<?> unused = timer.scheduleWithFixedDelay(() -> {}, 1, 1, TimeUnit.SECONDS);
    }

    /** The plan's rows. One of too much work is refused here; nothing starts until the first row is asked for. */
    public BatchStream run(RelNode placed, QueryScope scope) {
        if (RowFlow.of(placed).endless()) {
            // It lasts as long as its reader does, and no file could take the rest of its rows.
            return new RunningQuery(placed, new Run(scope.withoutDeadline(), new Measurements(), false));
        }
        Work.of(placed).requireAtMost(maxWork);
        RunningQuery query = new RunningQuery(placed, new Run(scope.child(), new Measurements(), false));
        SpoolingStream spool = new SpoolingStream(query, scope, new BatchFile(spill, spooledBytes));
        query.makeWay = () -> spool.makeWay(threads);
        return spool;
    }

    /** Whether a query that reads this very source is running or waiting. */
    public boolean reads(Source source) {
        return running.stream()
                .flatMap(query -> Remote.within(query.plan).stream())
                .anyMatch(remote -> remote.source().equals(source));
    }

    /** Does work that comes before a run, such as finding a file's columns, under the time limit of a run. */
    public <T> T inTime(QueryScope scope, Function<QueryScope, T> work) {
        QueryScope timed = scope.child();
        Future<?> deadline = deadline(timed);
        try {
            return Planning.within(timed, () -> work.apply(timed));
        } finally {
            deadline.cancel(false);
        }
    }

    /** Runs the plan to its end and drops its rows. */
    public Measurements measure(RelNode placed, QueryScope scope) {
        Boundedness.requireEnd(placed, "EXPLAIN ANALYZE");
        Work.of(placed).requireAtMost(maxWork);
        Measurements measurements = new Measurements();
        try (BatchStream rows = new RunningQuery(placed, new Run(scope.child(), measurements, true))) {
            Batch batch;
            do {
                batch = measurements.totalMeter().count(rows.next());
            } while (batch != null);
        }
        return measurements;
    }

    @Override
    public void close() {
        running.forEach(RunningQuery::close);
        timer.shutdownNow();
        threads.shutdown();
        executor.close();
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
        return new MullionException(
                ErrorCode.TIMEOUT,
                "the query ran longer than " + words(timeout) + " (limits.query_timeout, or the user's own)");
    }

    static String words(Duration time) {
        return time.toMillis() % 1000 == 0 ? time.toSeconds() + " s" : time.toMillis() + " ms";
    }

    private static ThreadFactory daemons(String name) {
        return task -> {
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** One run. It gives back all it holds as soon as it ends, fails or is cancelled, whether or not anyone reads on. */
    private final class RunningQuery implements BatchStream {
        private final RelNode plan;
        private final Run run;
        private volatile Runnable makeWay = () -> {};

        // All guarded by this.
        private final Deque<Runnable> releases = new ArrayDeque<>();
        private @Nullable BatchStream rows;
        private boolean whole;

        RunningQuery(RelNode plan, Run run) {
            this.plan = plan;
            this.run = run;
        }

        @Override
        public synchronized @Nullable Batch next() {
            if (whole) {
                return null;
            }
            try {
                run.scope().check();
                if (rows == null) {
                    rows = start();
                }
                Batch batch = rows.next();
                // A cancelled source may seem to have ended.
                run.scope().check();
                if (batch == null) {
                    whole = true;
                    releaseAndStop();
                }
                return batch;
            } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
                run.scope().cancel(MullionException.of(failure));
                release();
                run.scope().check();
                throw failure;
            }
        }

        @Override
        public void close() {
            // First, and without the lock, to wake a reader that holds it.
            run.scope().cancel();
            release();
        }

        private synchronized void releaseAndStop() {
            release();
            run.scope().cancel();
        }

        private BatchStream start() {
            running.add(this);
            releases.push(() -> running.remove(this));
            releases.push(run.scope().onCancel(() -> threads.execute(this::release))::close);
            Future<?> deadline = deadline(run.scope());
            releases.push(() -> deadline.cancel(false));

            Admission.Ticket ticket = admission.admit(Remote.within(plan), run.scope(), makeWay);
            releases.push(ticket::close);
            Optional<SharedSnapshots> moment =
                    ConnectionNeeds.of(Remote.within(plan)).moment(run.scope());
            moment.ifPresent(shared -> releases.push(shared::close));
            Run admitted =
                    run.admitted(ticket).within(moment.map(run.scope()::at).orElse(run.scope()));
            BatchStream stream = plan instanceof Remote remote && remote.fragment() instanceof Fragment.Streamed
                    ? new FragmentStream(remote, admitted)
                    : executor.run(plan, ticket.spooled(), admitted);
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
