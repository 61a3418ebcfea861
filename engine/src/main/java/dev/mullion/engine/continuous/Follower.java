package dev.mullion.engine.continuous;

import dev.mullion.dialects.plan.Plans;
import dev.mullion.dialects.type.Kind;
import dev.mullion.engine.bind.BoundQuery;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.range.Ranges;
import dev.mullion.engine.range.Ranges.Span;
import dev.mullion.engine.range.Ticks;
import dev.mullion.engine.schedule.Scheduler;
import dev.mullion.engine.source.QueryScope;
import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.Source;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.store.StoredJson;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Runs one continuous query into its sink, a poll at a time. The sink's mark is the only record of what was written. */
final class Follower {
    private static final Duration RETRY = Duration.ofMillis(250);

    private final Sinks sinks;
    private final Scheduler scheduler;
    private volatile Standing standing;
    private volatile Status status = Status.WAITING;

    // All guarded by this, which a poll holds throughout.
    private final Closing closing = new Closing();
    private final LateRows lateRows = new LateRows();
    private Optional<Sink.Target> prepared = Optional.empty();
    private Optional<String> committed = Optional.empty();
    private Mark mark = Mark.BEGINNING;
    private Set<String> sources = Set.of();
    private boolean dropped;

    Follower(Sinks sinks, Standing standing) {
        this.sinks = sinks;
        this.scheduler = sinks.engine().scheduler();
        this.standing = standing;
    }

    Standing standing() {
        return standing;
    }

    List<@Nullable Object> row() {
        return status.row(standing);
    }

    /** Has a server poll it. A paused query is polled once, to read its mark. */
    void start() {
        scheduler.schedule(job(), RETRY, this::poll);
    }

    /** Takes up a pause or its end. Once this returns, a paused query writes nothing more. */
    void change(Standing changed) {
        standing = changed;
        scheduler.cancel(job());
        synchronized (this) {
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
        if (dropped) {
            return RETRY;
        }
        long started = System.nanoTime();
        try {
            Poll poll = new Poll(sinks.engine(), standing.caller(sinks.engine()), scope);
            BoundQuery bound = poll.bind(standing.parsed());
            sources = Plans.sources(bound.plan());
            WindowedPlan plan = new WindowedPlan(bound.plan(), standing.starts());
            Pace pace = Pace.of(standing.options(), plan.grid().longest());
            Run run = new Run(
                    poll,
                    plan,
                    sinks.of(standing.sink(), plan.tables()),
                    standing.target(Plans.columnTypes(bound.plan())));
            prepare(run);
            boolean paused = standing.paused();
            boolean behind = !paused && advance(run, pace);
            Duration took = Duration.ofNanos(System.nanoTime() - started);
            status = status.polled(mark, closing.future(), plan, poll.zone(), behind, took);
            if (paused) {
                return Duration.ofDays(1);
            }
            return behind ? Duration.ZERO : pace.poll().minus(took);
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
            // A commit that failed may have taken effect, and a table may have been changed.
            prepared = Optional.empty();
            if (scope.reason().isEmpty()) {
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
    private synchronized boolean advance(Run run, Pace pace) {
        Optional<Closing.Step> step = closing.next(run.plan(), pace, mark, run.poll());
        if (step.isPresent()
                && !commit(
                        run, step.get().after(), write -> run.insert(step.get().starts(), write))) {
            return true;
        }
        long added = step.map(Closing.Step::read).orElse(0L);
        LateRows.Found found = lateRows.look(run.plan(), pace, mark, added, run.poll());
        if (found.grown().isEmpty()) {
            mark = found.after();
        } else {
            Ranges stale =
                    pace.recompute() ? LateRows.windowsOf(found.grown(), run.plan(), mark, run.poll()) : Ranges.NONE;
            commit(run, found.after(), write -> {
                stale.spans().forEach(starts -> replace(run, starts, write));
                return 0;
            });
        }
        return step.filter(Closing.Step::behind).isPresent();
    }

    private void replace(Run run, Span starts, Sink.Write write) {
        Span edges = run.plan().edges(starts);
        Kind kind = run.plan().kind();
        write.delete(
                standing.columns().get(run.plan().edgeColumn().orElseThrow()),
                Ticks.isFinite(edges.from()) ? Ticks.value(edges.from(), kind) : null,
                Ticks.value(edges.to(), kind));
        run.insert(starts, write);
    }

    /** Writes rows and the mark together; false, with nothing written, if the sink's mark is not the one expected. */
    private synchronized boolean commit(Run run, Mark after, ToLongFunction<Sink.Write> rows) {
        try (Sink.Write write =
                run.sink().begin(run.target(), standing.id(), run.poll().scope())) {
            Optional<String> found = write.mark();
            if (!found.equals(committed)) {
                adopt(found);
                return false;
            }
            Mark next = after.plusRows(rows.applyAsLong(write));
            String text = StoredJson.write(next);
            write.commit(text);
            committed = Optional.of(text);
            mark = next;
            return true;
        }
    }

    private synchronized void adopt(Optional<String> found) {
        committed = found;
        mark = found.map(text -> StoredJson.read(text, Mark.class)).orElse(Mark.BEGINNING);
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
