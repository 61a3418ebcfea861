package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.admin.schedule.Scheduler;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoredJson;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.TickRanges.Span;
import dev.mullion.plan.Plans;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs one continuous query into its sink, a poll at a time. The sink's mark is the only record of what was written. */
final class SinkFollower {
    private static final Duration RETRY = Duration.ofMillis(250);

    private final ContinuousSinks sinks;
    private final Scheduler scheduler;
    private volatile StoredContinuousQuery standing;
    private volatile ContinuousStatus status = ContinuousStatus.WAITING;

    // All guarded by this, which a poll holds throughout.
    private final WindowClosing closing = new WindowClosing();
    private LateRows lateRows = new LateRows();
    private Optional<Sink.Target> prepared = Optional.empty();
    private Optional<String> committed = Optional.empty();
    private ProgressMark mark = ProgressMark.BEGINNING;
    private Set<String> sources = Set.of();
    private boolean dropped;
    private boolean stopped;

    SinkFollower(ContinuousSinks sinks, StoredContinuousQuery standing) {
        this.sinks = sinks;
        this.scheduler = sinks.engine().scheduler();
        this.standing = standing;
    }

    StoredContinuousQuery standing() {
        return standing;
    }

    List<@Nullable Object> row() {
        return status.row(standing);
    }

    /** Has a server poll it. A paused query is polled once, to read its mark. */
    void start() {
        scheduler.schedule(job(), RETRY, this::poll);
    }

    /** Takes up new options, a pause or its end. Once this returns, a paused query writes nothing more. */
    void change(StoredContinuousQuery changed) {
        standing = changed;
        scheduler.cancel(job());
        synchronized (this) {
            lateRows = new LateRows();
            stopped = false;
            start();
        }
    }

    /** Ends it for good, and leaves its rows. */
    void drop(QueryScope scope) {
        scheduler.cancel(job());
        synchronized (this) {
            dropped = true;
        }
        TableName table = standing.sink();
        try {
            sinks.of(table, List.of()).forget(new Sink.Target(table.schema(), table.table(), List.of()), standing.id());
        } catch (MullionException unreachable) {
            scope.warn("the query is gone, but its row in mullion_marks at the sink stays: " + unreachable.detail());
        }
    }

    private synchronized Duration poll(QueryScope scope) {
        scope.check();
        if (dropped || stopped) {
            return Duration.ofDays(1);
        }
        long started = System.nanoTime();
        try {
            Poll poll = new Poll(sinks.engine(), standing.caller(sinks.engine()), scope);
            BoundQuery bound = poll.bind(standing.parsed());
            sources = Plans.sources(bound.plan());
            WindowedPlan plan = new WindowedPlan(bound.plan(), standing.starts());
            ContinuousOptions pace =
                    ContinuousOptions.of(standing.options(), plan.grid().longest());
            Run run = new Run(
                    poll,
                    plan,
                    sinks.of(standing.sink(), plan.tables()),
                    standing.target(Plans.columnTypes(bound.plan())));
            prepare(run);
            boolean paused = standing.paused();
            boolean behind = !paused && advance(run, pace);
            Duration took = Duration.ofNanos(System.nanoTime() - started);
            status = status.polled(mark, closing, plan, poll.zone(), behind, took);
            if (paused) {
                return Duration.ofDays(1);
            }
            return behind ? Duration.ZERO : pace.poll().minus(took);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            // A commit that failed may have taken effect, and a table may have been changed.
            prepared = Optional.empty();
            if (scope.reason().isEmpty()) {
                stopped = MullionException.of(failure).code() == ErrorCode.LATE_ROWS;
                status = status.failed(MullionException.of(failure));
                forgetTables(MullionException.of(failure));
            }
            throw failure;
        }
    }

    /** What the parts of one poll share. */
    private record Run(Poll poll, WindowedPlan plan, Sink sink, Sink.Target target) {
        long insert(Span starts, Sink.Write write) {
            return poll.forEach(plan.rows(starts), write::insert);
        }
    }

    private synchronized void prepare(Run run) {
        if (prepared.equals(Optional.of(run.target()))) {
            return;
        }
        run.sink().prepare(run.target());
        try (Sink.Write write =
                run.sink().begin(run.target(), standing.id(), run.poll().scope())) {
            adopt(write.mark());
        }
        prepared = Optional.of(run.target());
    }

    /** Writes one step of closed windows, then looks for late rows. Tells whether more windows are waiting. */
    private synchronized boolean advance(Run run, ContinuousOptions pace) {
        Optional<WindowClosing.Step> step = closing.next(run.plan(), pace, mark, run.poll());
        if (step.isPresent()
                && !commit(
                        run,
                        write -> step.get()
                                .after()
                                .plusRows(run.insert(step.get().starts(), write)))) {
            return true;
        }
        long added = step.map(WindowClosing.Step::read).orElse(0L);
        LateRows.Found found = lateRows.look(run.plan(), pace, mark, added, run.poll());
        if (found.grown().isEmpty() && found.after().past().equals(mark.past())) {
            mark = found.after();
        } else if (found.grown().isEmpty() || pace.onLate() == ContinuousOptions.OnLate.COUNT) {
            commit(run, _write -> found.after());
        } else {
            recompute(run, pace, found);
        }
        return step.filter(WindowClosing.Step::behind).isPresent();
    }

    private synchronized void recompute(Run run, ContinuousOptions pace, LateRows.Found found) {
        LateWindowRewrite recomputing = new LateWindowRewrite(standing, run.plan(), run.poll());
        TickRanges stale = LateRows.windowsOf(found.grown(), run.plan(), mark, run.poll());
        Optional<String> obstacle =
                pace.onLate() == ContinuousOptions.OnLate.AUTO ? recomputing.obstacle(found, stale) : Optional.empty();
        if (obstacle.isPresent()) {
            throw ErrorCode.LATE_ROWS.error("rows came after their windows were written, and " + obstacle.get()
                    + ". ALTER CONTINUOUS QUERY " + standing.name() + " SET (on_late = 'count') goes on without them");
        }
        long removed = recomputing.inSink(stale);
        ProgressMark.Past past = found.after().past();
        commit(
                run,
                write -> found.after()
                        .with(new ProgressMark.Past(
                                past.first(),
                                past.oldest(),
                                past.purged(),
                                past.surplus() + recomputing.replace(stale, write) - removed)));
    }

    /** Writes rows and the mark together; false, with nothing written, if the sink's mark is not the one expected. */
    private synchronized boolean commit(Run run, Function<Sink.Write, ProgressMark> rows) {
        try (Sink.Write write =
                run.sink().begin(run.target(), standing.id(), run.poll().scope())) {
            Optional<String> found = write.mark();
            if (!found.equals(committed)) {
                adopt(found);
                return false;
            }
            ProgressMark next = rows.apply(write);
            String text = StoredJson.write(next);
            write.commit(text);
            committed = Optional.of(text);
            mark = next;
            return true;
        }
    }

    private synchronized void adopt(Optional<String> found) {
        committed = found;
        mark = found.map(text -> StoredJson.read(text, ProgressMark.class)).orElse(ProgressMark.BEGINNING);
        closing.resume(mark);
    }

    /** A table that a source refuses, or that no longer fits, may have been changed since it was last looked at. */
    private synchronized void forgetTables(MullionException failure) {
        if (failure.code() != ErrorCode.SOURCE_UNREACHABLE) {
            sinks.engine().catalog().configured().stream()
                    .filter(source -> sources.contains(source.name()))
                    .forEach(Source::refresh);
        }
    }

    private String job() {
        return "Continuous query " + standing.name();
    }
}
