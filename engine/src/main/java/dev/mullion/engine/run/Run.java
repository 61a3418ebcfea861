package dev.mullion.engine.run;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.plan.explain.Measurements;
import dev.mullion.engine.plan.physical.ExecutorQuery;
import dev.mullion.engine.plan.physical.JavaOperator;
import dev.mullion.engine.plan.physical.Step;
import dev.mullion.engine.run.window.BatchOperator;
import dev.mullion.engine.run.window.RollingOperator;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Each;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Series;
import dev.mullion.plan.Windowing;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/**
 * What the steps of one run share. It opens each as the plan says.
 *
 * @param scope cancelled when the run ends for any reason, which stops every step that is still open
 * @param analyzing whether to measure even where that costs time
 * @param files makes an empty file for rows, within the limit on them all
 * @param copies of the plan's shared tables
 * @param slice present below a {@link Step.Slices}
 */
record Run(
        DuckDbExecutor executor,
        QueryScope scope,
        Measurements measurements,
        boolean analyzing,
        SpareConnections spares,
        Supplier<BatchFile> files,
        Map<Object, SharedCopy> copies,
        Optional<SlicedStream.Slice> slice)
        implements Step.Visitor<BatchStream> {

    Run within(QueryScope inner) {
        return new Run(executor, inner, measurements, analyzing, spares, files, copies, slice);
    }

    Run within(QueryScope inner, SlicedStream.Slice part) {
        return new Run(executor, inner, measurements, analyzing, spares, files, copies, Optional.of(part));
    }

    /** The rows that a generator has now. */
    Series rows(Step.Generate step) {
        return slice.map(SlicedStream.Slice::rows).orElse(step.operator());
    }

    @Override
    public BatchStream visit(Step.SourceRead step) {
        return new FragmentStream(step, Optional.empty(), this);
    }

    @Override
    public BatchStream visit(Step.Generate step) {
        return new SeriesStream(rows(step), scope);
    }

    @Override
    public BatchStream visit(Step.ReadCopy step) {
        return Objects.requireNonNull(copies.get(step.operator().table())).open();
    }

    @Override
    public BatchStream visit(Step.InJava step) {
        if (step.kind() == JavaOperator.MIXED_WINDOW) {
            return new WindowPasses(
                    ((Windowing) step.operator()).call(), step.input().accept(this), files, scope);
        }
        BatchOperator operator =
                slice.map(part -> part.operators().get(step.operator())).orElseGet(() -> operator(step));
        return operator.over(step.input().accept(this));
    }

    @Override
    public BatchStream visit(Step.Slices step) {
        return new SlicedStream(step, this);
    }

    @Override
    public BatchStream visit(ExecutorQuery step) {
        return executor.start(step, this);
    }

    static BatchOperator operator(Step.InJava step) {
        RelNode node = step.operator();
        return switch (step.kind()) {
            case PICK -> {
                List<Integer> columns =
                        Each.map(((Project) node).getProjects(), value -> ((RexInputRef) value).getIndex());
                yield rows -> rows.pick(columns);
            }
            case CUT ->
                new CutOperator(
                        ((Ordering) node).offset(), ((Ordering) node).limit().orElse(Long.MAX_VALUE));
            case ARRIVING_WINDOW, MIXED_WINDOW -> new RollingOperator(((Windowing) node).call(), false);
            case SORTING_WINDOW, SORTED_WINDOW -> new RollingOperator(((Windowing) node).call(), true);
        };
    }
}
