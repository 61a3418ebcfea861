package dev.mullion.engine.plan.explain;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.mullion.engine.plan.physical.ExecutorQuery;
import dev.mullion.engine.plan.physical.JavaOperator;
import dev.mullion.engine.plan.physical.KeyFilter;
import dev.mullion.engine.plan.physical.Step;
import dev.mullion.engine.plan.physical.Threading;
import dev.mullion.engine.plan.place.RollingWindows;
import dev.mullion.engine.source.Fragment;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.PickedColumns;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Windowing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** What EXPLAIN says of the steps of a physical plan, by the operator that each remark stands under. */
final class StepNotes implements Step.Visitor<StepNotes> {
    private final Map<RelNode, Fragment.Split> splits = new HashMap<>();
    private final ListMultimap<RelNode, String> notes = ArrayListMultimap.create();
    private final ListMultimap<RelNode, String> runs = ArrayListMultimap.create();

    StepNotes(List<Step> steps) {
        for (Step step : steps) {
            if (step instanceof Step.Streaming streaming) {
                streaming.accept(this);
            }
        }
    }

    Optional<Fragment.Split> split(RelNode operator) {
        return Optional.ofNullable(splits.get(operator));
    }

    /** What reading does to a scan's columns, which join keys a source is sent, and what bypasses the executor. */
    List<String> notes(RelNode operator) {
        if (operator instanceof Scan scan) {
            return scan.columns().stream()
                    .filter(column -> !column.note().isEmpty())
                    .map(column -> column.name() + ": " + column.note())
                    .toList();
        }
        return notes.get(operator);
    }

    /** Who computes the operator and those below it, down to the next that says. */
    List<String> runs(RelNode operator) {
        return runs.get(operator);
    }

    @Override
    public StepNotes visit(Step.SourceRead step) {
        step.split().ifPresent(split -> splits.put(step.operator(), split));
        step.narrowing()
                .ifPresent(
                        narrowing -> narrowing.filters().forEach(filter -> notes.put(step.operator(), words(filter))));
        return this;
    }

    @Override
    public StepNotes visit(Step.Generate step) {
        return this;
    }

    @Override
    public StepNotes visit(Step.ReadCopy step) {
        return running(step, "once, and each use reads a copy");
    }

    @Override
    public StepNotes visit(Step.InJava step) {
        if (step.kind() == JavaOperator.SORTING_WINDOW
                && !RollingWindows.isOnlyOurs(((Windowing) step.operator()).call())) {
            notes.put(step.operator(), "its frame is wide, so the rolling operator computes it after a sort");
        }
        return switch (step.kind()) {
            case PICK -> this;
            case CUT, ARRIVING_WINDOW, MIXED_WINDOW, SORTED_WINDOW -> running(step, "in Java, as its rows arrive");
            case SORTING_WINDOW -> running(step, "in Java, after a sort in DuckDB");
        };
    }

    @Override
    public StepNotes visit(Step.Slices step) {
        runs.put(step.generator(), "in slices");
        return this;
    }

    @Override
    public StepNotes visit(ExecutorQuery step) {
        step.lookup()
                .ifPresent(lookup -> notes.put(
                        PickedColumns.of(step.operator()).from(),
                        "looks each row up among those "
                                + (lookup.small().input().step().operator() instanceof Remote small
                                        ? "from " + small.source()
                                        : "computed here")
                                + ", without the executor, if those prove few"));
        step.reads().stream()
                .filter(ExecutorQuery.Input::readFirst)
                .forEach(input ->
                        runs.put(input.step().operator(), "to its end first, for want of a connection of its own"));
        if (step.reads().stream()
                .anyMatch(input -> input.isFed() && input.step().operator().equals(step.operator()))) {
            // It only sorts, for the window above.
            return this;
        }
        Threading threading = step.threading();
        String threads = threading.singleTask()
                ? ", on one thread" + (threading.ifFew().isPresent() ? " if the smaller input proves small" : "")
                : threading.anyOrder() ? ", giving rows in any order" : "";
        return running(step, (step.lookup().isPresent() ? "as a look-up, or else in DuckDB" : "in DuckDB") + threads);
    }

    private StepNotes running(Step step, String how) {
        runs.put(step.operator(), how);
        return this;
    }

    private static String words(KeyFilter filter) {
        return "narrowed to the rows whose "
                + filter.to().getRowType().getFieldNames().get(filter.toColumn())
                + " is among the values of "
                + filter.from().getRowType().getFieldNames().get(filter.fromColumn())
                + " from " + filter.from().source() + ", if those are at most " + filter.mostKeys();
    }
}
