package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.plan.physical.Step;
import dev.mullion.engine.run.window.BatchOperator;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Series;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Runs a {@link Step.Slices}. */
final class SlicedStream implements BatchStream {
    /** Slices double up to this size: the first rows come at once, and later the executor's start-up hardly counts. */
    private static final long MAX_SLICE_ROWS = 1 << 20;

    /** Some of the generator's rows, and the operators in Java, which go on from the slice before. */
    record Slice(Series rows, Map<RelNode, BatchOperator> operators) {}

    /** A slice has a scope that its parent does not keep, or an endless run would keep them all. */
    private record Open(BatchStream rows, QueryScope scope, QueryScope.Registration link) {}

    private final Step.Slices step;
    private final Run run;
    private final Map<RelNode, BatchOperator> operators = new HashMap<>();
    private long generated;
    private @Nullable Open open;

    SlicedStream(Step.Slices step, Run run) {
        this.step = step;
        this.run = run;
        for (Step below = step;
                !below.inputs().isEmpty();
                below = below.inputs().get(0)) {
            if (below instanceof Step.InJava java) {
                operators.put(java.operator(), Run.operator(java));
            }
        }
    }

    @Override
    public @Nullable Batch next() {
        while (true) {
            run.scope().check();
            Open slice = open == null ? nextSlice() : open;
            if (slice == null) {
                return null;
            }
            open = slice;
            Batch batch = slice.rows().next();
            if (batch != null) {
                return batch;
            }
            close();
        }
    }

    @Override
    public void close() {
        Open slice = open;
        open = null;
        if (slice != null) {
            slice.link().close();
            slice.rows().close();
            slice.scope().cancel();
        }
    }

    private @Nullable Open nextSlice() {
        Series generator = step.generator();
        long left = generator.count().orElseGet(() -> Long.MAX_VALUE - generator.first()) - generated;
        if (operators.values().stream().anyMatch(BatchOperator::isDone) || (left == 0 && !generator.isEndless())) {
            return null;
        }
        if (left == 0) {
            throw ErrorCode.OVERFLOW.error("numeric overflow: NATURALS() has reached the end of BIGINT");
        }
        long rows = Math.min(left, Math.min(MAX_SLICE_ROWS, Math.max(Batch.MAX_ROWS, generated)));
        Slice slice = new Slice(generator.from(generated, OptionalLong.of(rows)), operators);
        generated += rows;
        QueryScope own = new QueryScope();
        QueryScope.Registration link = run.scope().onCancel(own::cancel);
        return new Open(step.top().accept(run.within(own, slice)), own, link);
    }
}
