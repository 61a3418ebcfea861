package dev.mullion.engine.run;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.plan.physical.RowFlow;
import dev.mullion.engine.plan.physical.WideFrames;
import dev.mullion.engine.run.window.BatchOperator;
import dev.mullion.engine.run.window.RollingOperator;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Series;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.jspecify.annotations.Nullable;

/**
 * Runs a plan in stages, which are in turn the executor's and ours.
 *
 * <p>The executor holds rows back until its buffers fill, so it is never given a generator whose rows are awaited one
 * by one. Such a generator is cut into slices; the operators above it run once a slice, and ours keep their state.
 */
public final class SlicedStream {
    /** Slices double up to this size: the first rows come at once, and later the executor's start-up hardly counts. */
    private static final long MAX_SLICE_ROWS = 1 << 20;

    private final Host host;

    public SlicedStream(Host host) {
        this.host = host;
    }

    /** Whether the plan has a generator, or a window that runs here. */
    public static boolean areNeeded(RelNode plan) {
        return Plans.operators(plan).stream()
                .anyMatch(node -> node instanceof Series
                        || (node instanceof Windowing window
                                && (RowFlow.isOnlyOurs(window.call()) || WideFrames.takes(window))));
    }

    public BatchStream open(RelNode node, QueryScope scope) {
        RowFlow flow = RowFlow.of(node);
        if (flow.generator().isPresent()) {
            return new Slices(node, flow.generator().get(), scope);
        }
        if (flow.step() == RowFlow.Step.EXECUTOR) {
            return host.run(forExecutor(node), scope);
        }
        BatchOperator operator = operator(node, flow.step());
        RelNode input = node.getInput(0);
        return operator.over(
                flow.step() == RowFlow.Step.SORTING_WINDOW
                        ? host.run(sorted(forExecutor(input), ((Windowing) node).call()), scope)
                        : open(input, scope));
    }

    /** The plan with each of our highest steps made a leaf. */
    private RelNode forExecutor(RelNode node) {
        if (RowFlow.of(node).step() != RowFlow.Step.EXECUTOR && !Plans.isCorrelated(node)) {
            return host.leaf(node, scope -> open(node, scope));
        }
        return Plans.mapBelow(node, this::forExecutor);
    }

    private static RelNode sorted(RelNode input, WindowCall call) {
        List<SortKey> keys = Stream.concat(call.partition().stream().map(SortKey::ascending), call.order().stream())
                .toList();
        return keys.isEmpty() ? input : new Ordering(input, keys, 0, OptionalLong.empty(), false);
    }

    private static BatchOperator operator(RelNode node, RowFlow.Step step) {
        return switch (step) {
            case PICK -> {
                List<Integer> columns = ((Project) node)
                        .getProjects().stream()
                                .map(value -> ((RexInputRef) value).getIndex())
                                .toList();
                yield rows -> rows.pick(columns);
            }
            case CUT ->
                new CutOperator(
                        ((Ordering) node).offset(), ((Ordering) node).limit().orElse(Long.MAX_VALUE));
            case ARRIVING_WINDOW -> new RollingOperator(((Windowing) node).call(), false);
            case SORTING_WINDOW, SORTED_WINDOW -> new RollingOperator(((Windowing) node).call(), true);
            case EXECUTOR -> throw new IllegalArgumentException("not one of ours: " + node.getRelTypeName());
        };
    }

    /** The rows of operators that all stream from one generator. */
    private final class Slices implements BatchStream {
        private final RelNode top;
        private final Series generator;
        private final QueryScope scope;
        private final IdentityHashMap<RelNode, BatchOperator> operators = new IdentityHashMap<>();
        private long generated;
        private @Nullable Slice open;

        /** A slice has a scope that its parent does not keep, or an endless run would keep them all. */
        private record Slice(BatchStream rows, QueryScope scope, QueryScope.Registration link) {}

        Slices(RelNode top, Series generator, QueryScope scope) {
            this.top = top;
            this.generator = generator;
            this.scope = scope;
            for (RelNode node = top; !(node instanceof Series); node = node.getInput(0)) {
                RowFlow.Step step = RowFlow.of(node).step();
                if (step != RowFlow.Step.EXECUTOR) {
                    operators.put(node, operator(node, step));
                }
            }
        }

        @Override
        public @Nullable Batch next() {
            while (true) {
                scope.check();
                Slice slice = open == null ? nextSlice() : open;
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
            Slice slice = open;
            open = null;
            if (slice != null) {
                slice.link().close();
                slice.rows().close();
                slice.scope().cancel();
            }
        }

        private @Nullable Slice nextSlice() {
            long left = generator.count().orElseGet(() -> Long.MAX_VALUE - generator.first()) - generated;
            if (operators.values().stream().anyMatch(BatchOperator::isDone) || (left == 0 && !generator.isEndless())) {
                return null;
            }
            if (left == 0) {
                throw new MullionException(
                        ErrorCode.OVERFLOW, "numeric overflow: NATURALS() has reached the end of BIGINT");
            }
            long rows = Math.min(left, Math.min(MAX_SLICE_ROWS, Math.max(Batch.MAX_ROWS, generated)));
            Series part = generator.from(generated, OptionalLong.of(rows));
            generated += rows;
            QueryScope own = new QueryScope();
            QueryScope.Registration link = scope.onCancel(own::cancel);
            return new Slice(rows(top, part, own), own, link);
        }

        private BatchStream rows(RelNode node, Series part, QueryScope within) {
            if (node instanceof Series) {
                return new SeriesStream(part, within);
            }
            BatchOperator operator = operators.get(node);
            return operator == null
                    ? host.run(forExecutor(node, part), within)
                    : operator.over(rows(node.getInput(0), part, within));
        }

        private RelNode forExecutor(RelNode node, Series part) {
            if (node instanceof Series) {
                return part;
            }
            return operators.containsKey(node)
                    ? host.leaf(node, within -> rows(node, part, within))
                    : Plans.withInputs(node, List.of(forExecutor(node.getInput(0), part)));
        }
    }
}
