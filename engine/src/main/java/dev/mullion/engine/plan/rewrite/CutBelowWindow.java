package dev.mullion.engine.plan.rewrite;

import com.google.common.math.LongMath;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * WINDOW-003. Where a window looks only at rows before the current one, its first n rows need only the first n of its
 * input, so a limit in the window's own order is taken below it too. It must not fire for a frame that reaches a later
 * row or a peer, nor for a function of the partition's size.
 */
final class CutBelowWindow extends Rule<Ordering> {
    private static final Set<Aggregation> LOOKING_BACK =
            EnumSet.of(Aggregation.ROW_NUMBER, Aggregation.RANK, Aggregation.DENSE_RANK, Aggregation.LAG);

    CutBelowWindow() {
        super("WINDOW-003", Ordering.class);
    }

    @Override
    protected Optional<RelNode> apply(Ordering ordering, RuleTrace trace) {
        if (ordering.limit().isEmpty()) {
            return Optional.empty();
        }
        long count = LongMath.saturatedAdd(ordering.offset(), ordering.limit().getAsLong());
        return below(ordering.getInput(), ordering.keys(), count, trace)
                .map(input -> Plans.withInputs(ordering, List.of(input)));
    }

    /** The plan with a cut below its window, if it begins with one that allows that. */
    private Optional<RelNode> below(RelNode node, List<SortKey> keys, long count, RuleTrace trace) {
        if (node instanceof Project project) {
            List<RexNode> expressions = project.getProjects();
            if (!keys.stream().allMatch(key -> expressions.get(key.column()) instanceof RexInputRef)) {
                return Optional.empty();
            }
            List<SortKey> inputKeys =
                    Each.map(keys, key -> key.renumber(column -> ((RexInputRef) expressions.get(column)).getIndex()));
            return below(project.getInput(), inputKeys, count, trace)
                    .map(input -> Plans.withInputs(project, List.of(input)));
        }
        if (!(node instanceof Windowing window) || !looksBack(window.call()) || !readsOnlyTables(window)) {
            return Optional.empty();
        }
        int result = Plans.width(window.getInput());
        if (keys.stream().anyMatch(key -> key.column() == result)) {
            return Optional.empty();
        }
        return sharedOrder(keys, window.call()).map(order -> {
            trace.record(
                    code(),
                    () -> "read only the first " + count + " rows for the window "
                            + window.call().name() + ": it looks at no later row");
            RelNode input = below(window.getInput(), order, count, trace)
                    .orElseGet(() -> new Ordering(window.getInput(), order, 0, OptionalLong.of(count), false));
            return new Windowing(input, window.call());
        });
    }

    private static boolean looksBack(WindowCall call) {
        if (call.function().use() == Aggregation.Use.PARTITION) {
            return LOOKING_BACK.contains(call.function()) && !call.computesOffset();
        }
        Frame.Side end = call.frame().end().side();
        return call.frame().unit() == Frame.Unit.ROWS && (end == Frame.Side.CURRENT_ROW || end == Frame.Side.PRECEDING);
    }

    /** Rows that are made here cost nothing to read, and may be endless, which no sort can cut. */
    private static boolean readsOnlyTables(RelNode plan) {
        return Plans.operators(plan).stream().allMatch(each -> !each.getInputs().isEmpty() || each instanceof Scan);
    }

    /** An order that is both the limit's and the window's: by partition, and then as the window sorts. */
    private static Optional<List<SortKey>> sharedOrder(List<SortKey> keys, WindowCall call) {
        Set<Integer> partition = new LinkedHashSet<>(call.partition());
        int leading = 0;
        while (leading < keys.size() && !partition.isEmpty()) {
            if (!partition.remove(keys.get(leading++).column())) {
                return Optional.empty();
            }
        }
        List<SortKey> rest = keys.subList(leading, keys.size());
        int common = Math.min(rest.size(), call.order().size());
        if (!rest.subList(0, common).equals(call.order().subList(0, common))) {
            return Optional.empty();
        }
        List<SortKey> order = new ArrayList<>(keys);
        partition.forEach(column -> order.add(SortKey.ascending(column)));
        order.addAll(call.order().subList(common, call.order().size()));
        // A second key on one column orders nothing, and SQL Server refuses it.
        Set<Integer> seen = new HashSet<>();
        return Optional.of(Each.filter(order, key -> seen.add(key.column())));
    }
}
