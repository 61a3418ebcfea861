package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.BoundQuery;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Caller;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Settings;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** The rows of a continuous SELECT. It polls only while its reader waits, and holds nothing between two steps. */
final class WindowStream implements BatchStream {
    /** A warning that counts something is another at each poll, and the query may run for ever. */
    private static final int MOST_WARNINGS = 100;

    private final Engine engine;
    private final Statement.Query query;
    private final Supplier<Caller> caller;
    private final QueryScope scope;
    private final List<RelDataType> types;
    private final List<Long> starts;
    private final ContinuousOptions pace;
    private final boolean heartbeat;
    private final boolean windowed;
    private final CountDownLatch stopped = new CountDownLatch(1);

    // All guarded by this.
    private final WindowClosing closing = new WindowClosing();
    private final LateRows lateRows = new LateRows();
    private final Deque<Batch> ready = new ArrayDeque<>();
    private ProgressMark mark = ProgressMark.BEGINNING;
    private long remaining;
    private long nextPoll = System.nanoTime();
    private @Nullable BatchStream step;
    private @Nullable QueryScope stepScope;
    private QueryScope.@Nullable Registration stepStop;

    /** The window of the last row given, while no heartbeat has followed it. */
    private Optional<Object> open = Optional.empty();

    WindowStream(Engine engine, Statement.Query query, BoundQuery bound, Supplier<Caller> caller, QueryScope outer) {
        WindowedPlan plan = new WindowedPlan(bound.plan(), List.of());
        Settings settings = caller.get().settings();
        this.engine = engine;
        this.query = query;
        this.caller = caller;
        this.scope = outer.child();
        this.types = Plans.columnTypes(bound.plan());
        this.starts = plan.starts();
        this.pace = ContinuousOptions.of(options(settings), plan.grid().longest());
        this.heartbeat = settings.get(Settings.HEARTBEAT);
        this.windowed = !plan.grid().equals(WindowGrid.MOMENTS);
        this.remaining = plan.limit().orElse(Long.MAX_VALUE);
        scope.onCancel(stopped::countDown);
    }

    @Override
    public synchronized @Nullable Batch next() {
        while (ready.isEmpty() && remaining > 0) {
            scope.check();
            if (step == null) {
                awaitPoll();
                poll();
            } else {
                read(step);
            }
        }
        return ready.poll();
    }

    @Override
    public void close() {
        // First, and without the lock, to wake a reader that holds it.
        scope.cancel();
        endStep();
    }

    private synchronized void poll() {
        // A scope of its own, since one that lasted would remember every child it ever had.
        QueryScope own = new QueryScope();
        stepScope = own;
        stepStop = scope.onCancel(() -> scope.reason().ifPresent(own::cancel));
        Caller now = caller.get();
        Poll poll = new Poll(
                engine, now, now.user().queryTimeout().map(own::withTimeout).orElse(own));
        nextPoll = System.nanoTime() + Math.min(TimeUnit.NANOSECONDS.convert(pace.poll()), Long.MAX_VALUE / 2);
        WindowedPlan plan = new WindowedPlan(withFirstTypes(poll.bind(query).plan()), starts);
        long late = mark.lateRows();
        Optional<WindowClosing.Step> closed = closing.next(plan, pace, mark, poll);
        mark = closed.map(WindowClosing.Step::after).orElse(mark);
        mark = lateRows.look(
                        plan, pace, mark, closed.map(WindowClosing.Step::read).orElse(0L), poll)
                .after();
        if (late == 0 && mark.lateRows() > 0) {
            String what =
                    "some rows came after their window had been sent, and are not in it; raise continuous_lateness";
            if (pace.onLate() != ContinuousOptions.OnLate.COUNT) {
                throw ErrorCode.LATE_ROWS.error(
                        what + ", or SET continuous_on_late = 'count' to go on without such rows");
            }
            scope.warn(what);
        }
        if (closed.isEmpty()) {
            endStep();
            return;
        }
        nextPoll = closed.get().behind() ? System.nanoTime() : nextPoll;
        step = poll.rows(plan.rowsInOrder(closed.get().starts()));
    }

    /** The types of a file or a collection follow its values, and the client was told the first ones. */
    private RelNode withFirstTypes(RelNode plan) {
        List<RexNode> values = new ArrayList<>(Expressions.columns(plan));
        boolean same = values.size() == types.size();
        for (int column = 0; same && column < types.size(); column++) {
            RelDataType first = types.get(column);
            RelDataType now = values.get(column).getType();
            same = first.equals(now)
                    || (Kind.of(first).isExactNumber()
                            && Kind.of(now).isExactNumber()
                            && Types.scale(now) <= Types.scale(first));
            values.set(column, Expressions.cast(values.get(column), first));
        }
        if (!same) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    "the query's columns have changed since it began; CAST them, or declare the table's columns");
        }
        return Plans.project(plan, values, plan.getRowType().getFieldNames());
    }

    private synchronized void read(BatchStream rows) {
        Batch batch = rows.next();
        passOnWarnings();
        if (batch == null) {
            endWindow();
            endStep();
            return;
        }
        int width = types.size();
        int end = (int) Math.min(batch.size(), remaining);
        Batch shown = batch.pick(IntStream.range(0, width).boxed().toList());
        int from = 0;
        for (int row = 0; heartbeat && row < end; row++) {
            if (shown.row(row).stream().allMatch(Objects::isNull)) {
                throw ErrorCode.UNSUPPORTED.error(
                        "a row holds only NULLs, and would be taken for a heartbeat; select window_end too");
            }
            Optional<Object> window = Optional.of(windowed ? Objects.requireNonNull(batch.get(row, width)) : true);
            if (!window.equals(open)) {
                add(shown, from, row);
                from = row;
                endWindow();
                open = window;
            }
        }
        add(shown, from, end);
        remaining -= end;
    }

    private synchronized void add(Batch rows, int from, int to) {
        if (from < to) {
            ready.add(rows.slice(from, to));
        }
    }

    private synchronized void endWindow() {
        if (open.isPresent()) {
            Batch nulls = new Batch(types);
            nulls.addRow();
            ready.add(nulls);
            open = Optional.empty();
        }
    }

    private synchronized void endStep() {
        if (step != null) {
            step.close();
            step = null;
        }
        passOnWarnings();
        stepScope = null;
        if (stepStop != null) {
            stepStop.close();
            stepStop = null;
        }
    }

    private synchronized void passOnWarnings() {
        if (stepScope != null && scope.warnings().size() < MOST_WARNINGS) {
            stepScope.warnings().forEach(scope::warn);
        }
    }

    private synchronized void awaitPoll() {
        try {
            if (stopped.await(nextPoll - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                scope.check();
            }
        } catch (InterruptedException stopping) {
            throw MullionException.interrupted();
        }
    }

    private static Map<String, String> options(Settings settings) {
        Map<String, String> options = new HashMap<>(Map.of(
                "poll",
                settings.get(Settings.CONTINUOUS_POLL),
                "lateness",
                settings.get(Settings.CONTINUOUS_LATENESS),
                "idle",
                settings.get(Settings.CONTINUOUS_IDLE),
                "max_wait",
                settings.get(Settings.CONTINUOUS_MAX_WAIT),
                "on_late",
                settings.get(Settings.CONTINUOUS_ON_LATE).name()));
        options.values().removeIf(String::isEmpty);
        return options;
    }
}
