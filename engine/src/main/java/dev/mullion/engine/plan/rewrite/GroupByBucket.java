package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scalar;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * GROUP-003. Two rows have the same end of a bucket exactly when they have the same start, so they are grouped by the
 * start, and each group gets its end afterwards. Several sources can round a time but not add to one. It must not fire
 * for grouping sets, whose GROUPING reads the keys themselves.
 */
final class GroupByBucket extends Rule<Grouping> {
    private static final Set<Scalar> ROUNDINGS = EnumSet.of(Scalar.BUCKET, Scalar.DATE_TRUNC);

    GroupByBucket() {
        super("GROUP-003", Grouping.class, Project.class);
    }

    @Override
    protected Optional<RelNode> apply(Grouping grouping, RuleTrace trace) {
        Project project = (Project) grouping.getInput();
        if (!grouping.isPlain()
                || grouping.keys().stream()
                        .noneMatch(key -> isEnd(project.getProjects().get(key)))
                || grouping.calls().stream().anyMatch(call -> call.function() == Aggregation.GROUPING)) {
            return Optional.empty();
        }
        List<RexNode> values = new ArrayList<>(project.getProjects());
        List<String> names = new ArrayList<>(project.getRowType().getFieldNames());
        List<Integer> places = new ArrayList<>();
        for (int key : grouping.keys()) {
            RexNode value = values.get(key);
            RexNode start = isEnd(value) ? Expressions.operands(value).get(0) : value;
            if (!values.contains(start)) {
                values.add(start);
                names.add("bucket");
            }
            places.add(isEnd(value) ? values.indexOf(start) : key);
        }
        List<Integer> keys = places.stream().distinct().toList();
        RelNode grouped = new Grouping(Plans.project(project.getInput(), values, names), keys, grouping.calls());
        List<RexNode> results = new ArrayList<>();
        for (int key : grouping.keys()) {
            RexNode value = values.get(key);
            RexNode column = Expressions.column(grouped, keys.indexOf(places.get(results.size())));
            results.add(
                    isEnd(value)
                            ? Expressions.call(
                                    Scalar.ADD_MICROS,
                                    value.getType(),
                                    column,
                                    Expressions.operands(value).get(1))
                            : column);
        }
        results.addAll(Expressions.columns(grouped)
                .subList(keys.size(), keys.size() + grouping.calls().size()));
        trace.record(code(), () -> "grouped by the start of a bucket in place of its end");
        return Optional.of(Plans.project(grouped, results, grouping.getRowType().getFieldNames()));
    }

    private static boolean isEnd(RexNode value) {
        List<RexNode> operands = Expressions.operands(value);
        return Expressions.is(value, Scalar.ADD_MICROS)
                && Expressions.scalar(operands.get(0))
                        .filter(ROUNDINGS::contains)
                        .isPresent()
                && Constant.is(operands.get(1))
                && Constant.value(operands.get(1)) != null
                && RexUtil.isDeterministic(value);
    }
}
