package dev.mullion.engine.plan.rewrite;

import com.google.common.collect.Iterables;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Averages;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * GROUP-002. Above a join or a union of several sources, a sum, count, average, least or greatest value is made in two
 * steps, so that a source can take the first and send a row for each group. See {@link PartialGrouping} for when that is
 * correct. An average travels as its sum and count; a DISTINCT aggregate ignores repeats, so its values travel as keys.
 */
final class GroupInSteps extends Rule<Grouping> {
    private static final Set<Aggregation> IN_STEPS = EnumSet.of(
            Aggregation.SUM,
            Aggregation.COUNT,
            Aggregation.COUNT_ROWS,
            Aggregation.AVG,
            Aggregation.MIN,
            Aggregation.MAX);

    private final JoinReduction reduction;

    GroupInSteps(JoinReduction reduction) {
        super("GROUP-002", Grouping.class);
        this.reduction = reduction;
    }

    @Override
    protected Optional<RelNode> apply(Grouping grouping, RuleTrace trace) {
        if (reduction == JoinReduction.NEVER
                || !grouping.isPlain()
                || !grouping.calls().stream().allMatch(call -> IN_STEPS.contains(call.function()))
                || !PartialGrouping.crossesSources(grouping)) {
            return Optional.empty();
        }
        List<RexNode> carried = new ArrayList<>();
        grouping.keys().forEach(key -> carried.add(Expressions.column(grouping.getInput(), key)));
        List<GroupCall> partial = new ArrayList<>();
        for (GroupCall call : grouping.calls()) {
            if (call.distinct()) {
                carried.add(call.arguments().get(0));
            } else {
                firstStep(call).stream()
                        .filter(first -> indexOf(first, partial) < 0)
                        .forEach(partial::add);
            }
        }
        return new PartialGrouping(reduction)
                .below(grouping.getInput(), carried, partial)
                .map(input -> {
                    trace.record(code(), () -> "grouped a source's rows before they meet another's");
                    return secondStep(grouping, input, partial);
                });
    }

    private static List<GroupCall> firstStep(GroupCall call) {
        if (call.function() != Aggregation.AVG) {
            return List.of(call);
        }
        return List.of(
                new GroupCall(Aggregation.SUM, call.arguments().subList(0, 1), call.name() + "_sum"),
                new GroupCall(Aggregation.COUNT, call.arguments().subList(0, 1), call.name() + "_count"));
    }

    /** Where the same aggregate stands under any name, so that a sum is sent once for itself and for an average. */
    private static int indexOf(GroupCall call, List<GroupCall> partial) {
        return Iterables.indexOf(
                partial,
                other ->
                        other.function() == call.function() && other.arguments().equals(call.arguments()));
    }

    /** The input's columns are the keys, the arguments of the DISTINCT calls, and then the first step's results. */
    private static RelNode secondStep(Grouping grouping, RelNode input, List<GroupCall> partial) {
        int keyCount = grouping.keys().size();
        int nextCarried = keyCount;
        int firstPartial = Plans.width(input) - partial.size();
        List<GroupCall> calls = new ArrayList<>();
        for (GroupCall call : grouping.calls()) {
            if (call.distinct()) {
                calls.add(new GroupCall(
                        call.function(),
                        Stream.concat(
                                        Stream.of(Expressions.column(input, nextCarried++)),
                                        call.arguments().stream().skip(1))
                                .toList(),
                        true,
                        List.of(),
                        call.name()));
                continue;
            }
            for (GroupCall first : firstStep(call)) {
                Aggregation merging = first.function().neverNull() ? Aggregation.SUM : first.function();
                RexNode result = Expressions.column(input, firstPartial + indexOf(first, partial));
                calls.add(new GroupCall(merging, List.of(result), first.name()));
            }
        }
        RelNode merged =
                new Grouping(input, IntStream.range(0, keyCount).boxed().toList(), calls);
        Iterator<RexNode> columns = Expressions.columns(merged).iterator();
        List<RexNode> results = new ArrayList<>();
        grouping.keys().forEach(key -> results.add(columns.next()));
        grouping.calls().forEach(call -> results.add(result(call, columns)));
        return Plans.project(merged, results, grouping.getRowType().getFieldNames());
    }

    private static RexNode result(GroupCall call, Iterator<RexNode> columns) {
        RexNode value = columns.next();
        if (call.distinct()) {
            return value;
        }
        if (call.function() == Aggregation.AVG) {
            return Averages.of(call.arguments(), value, columns.next());
        }
        RexNode typed = Expressions.cast(value, call.type());
        // The sum of no counts is NULL.
        return call.function().neverNull()
                ? Expressions.call(Form.COALESCE, call.type(), List.of(typed, Constant.of(0L)))
                : typed;
    }
}
