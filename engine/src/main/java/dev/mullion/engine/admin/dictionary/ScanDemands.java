package dev.mullion.engine.admin.dictionary;

import com.google.common.collect.Lists;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Unnesting;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.WorkingRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * Finds conditions that a row of one scan must meet to have any effect on a plan's result. They come from the filters
 * above it, and from what it is joined or correlated to, as far as that reads only filled tables of the dictionary.
 */
record ScanDemands(Scan target) {
    /** The rows around a subquery, with what is demanded of them and the values that it takes from them. */
    private record Around(RelNode rows, List<RexNode> demands, List<RexNode> values) {}

    static List<RexNode> on(Scan target, RelNode plan) {
        return new ScanDemands(target).below(plan, List.of(), Optional.empty());
    }

    private List<RexNode> below(RelNode node, List<RexNode> demands, Optional<Around> around) {
        if (node.equals(target)) {
            return demands;
        }
        for (int input = 0; input < node.getInputs().size(); input++) {
            if (Plans.has(node.getInput(input), target::equals)) {
                return below(node.getInput(input), passed(node, input, demands, around), around);
            }
        }
        RexNode call = Plans.parts(node)
                .filter(part -> Subquery.of(part)
                        .filter(inner -> Plans.has(inner.plan(), target::equals))
                        .isPresent())
                .findFirst()
                .orElseThrow();
        Subquery inner = Subquery.of(call).orElseThrow();
        return below(
                inner.plan(),
                List.of(),
                node instanceof Join
                        ? Optional.empty()
                        : Optional.of(new Around(
                                node.getInput(0),
                                passed(node, 0, demands, around),
                                inner.outerValues(Expressions.operands(call)))));
    }

    /** What is demanded of one of an operator's inputs. */
    private static List<RexNode> passed(RelNode node, int input, List<RexNode> demands, Optional<Around> around) {
        if (node instanceof Filter filter) {
            return Each.concat(demands, usable(filter.getCondition(), around));
        }
        if (node instanceof Project project) {
            return Each.filter(
                    Each.map(
                            demands,
                            demand -> Expressions.substitute(
                                    demand, column -> project.getProjects().get(column.getIndex()))),
                    ScanDemands::isAtHand);
        }
        if (node instanceof Join join) {
            return passedThrough(join, input == 0, demands, around);
        }
        return node instanceof Lateral || node instanceof Unnesting ? within(demands, 0, node.getInput(0)) : List.of();
    }

    private static List<RexNode> passedThrough(
            Join join, boolean left, List<RexNode> demands, Optional<Around> around) {
        RelNode own = join.getInput(left ? 0 : 1);
        RelNode other = join.getInput(left ? 1 : 0);
        int start = left ? 0 : Plans.width(other);
        int otherStart = left ? Plans.width(own) : 0;
        List<RexNode> condition = usable(join.getCondition(), around);
        List<RexNode> found = new ArrayList<>(isPadded(join, left) ? List.of() : within(demands, start, own));
        if (staysUnmatched(join, left)) {
            return found;
        }
        found.addAll(within(condition, start, own));
        List<RexNode> ofOther =
                within(isPadded(join, !left) ? condition : Each.concat(demands, condition), otherStart, other);
        for (List<RexNode> sides : equalities(condition)) {
            for (RexNode mine : within(sides.subList(0, 1), start, own)) {
                for (RexNode theirs : within(sides.subList(1, 2), otherStart, other)) {
                    values(other, ofOther, theirs, around)
                            .ifPresent(values -> found.add(Subquery.in(mine, values, List.of())));
                }
            }
        }
        return found;
    }

    /** Whether NULLs may stand for the side, so that leaving out one of its rows may add a row. */
    private static boolean isPadded(Join join, boolean left) {
        return left
                ? join.getJoinType().generatesNullsOnLeft()
                : join.getJoinType().generatesNullsOnRight();
    }

    private static boolean staysUnmatched(Join join, boolean left) {
        return isPadded(join, !left) || (left && join.getJoinType() == JoinRelType.ANTI);
    }

    /** A plan that gives at least the values that an expression has in the rows that meet the demands, NULL aside. */
    private static Optional<RelNode> values(
            RelNode rows, List<RexNode> demands, RexNode value, Optional<Around> around) {
        if (!isAtHand(value)) {
            return Optional.empty();
        }
        if (isAtHand(rows) && !Plans.isCorrelated(rows)) {
            return Optional.of(Plans.project(Plans.filter(rows, demands), List.of(value), List.of("value")));
        }
        if (!(value instanceof RexInputRef column)) {
            return Optional.empty();
        }
        if (rows instanceof Project project) {
            return values(
                    project.getInput(),
                    passed(rows, 0, demands, around),
                    project.getProjects().get(column.getIndex()),
                    around);
        }
        int start = 0;
        for (int input = 0;
                (rows instanceof Join || rows instanceof Filter || rows instanceof Lateral)
                        && input < rows.getInputs().size();
                input++) {
            for (RexNode own : within(List.of(value), start, rows.getInput(input))) {
                return values(rows.getInput(input), passed(rows, input, demands, around), own, around);
            }
            start += Plans.width(rows.getInput(input));
        }
        return Optional.empty();
    }

    /** The conjuncts that can be run alone, and in the place of each equality with an outer value, a test for its values. */
    private static List<RexNode> usable(RexNode condition, Optional<Around> around) {
        List<RexNode> conjuncts = Expressions.conjuncts(condition);
        List<RexNode> found = new ArrayList<>(Each.filter(conjuncts, ScanDemands::isAtHand));
        for (List<RexNode> sides : equalities(conjuncts)) {
            if (isAtHand(sides.get(0)) && sides.get(1) instanceof OuterValue outer) {
                around.flatMap(rows -> values(
                                rows.rows(), rows.demands(), rows.values().get(outer.getIndex()), Optional.empty()))
                        .ifPresent(values -> found.add(Subquery.in(sides.get(0), values, List.of())));
            }
        }
        return found;
    }

    /** The two sides of each equality, both ways round. */
    private static List<List<RexNode>> equalities(List<RexNode> conjuncts) {
        return conjuncts.stream()
                .filter(conjunct -> Expressions.is(conjunct, Form.EQUALS))
                .map(Expressions::operands)
                .flatMap(sides -> Stream.of(sides, Lists.reverse(sides)))
                .toList();
    }

    /** The expressions that read only the columns of an input that begin at some place, as that input numbers them. */
    private static List<RexNode> within(List<RexNode> expressions, int start, RelNode input) {
        ImmutableBitSet columns = ImmutableBitSet.range(start, start + Plans.width(input));
        return expressions.stream()
                .filter(expression -> columns.contains(Expressions.inputs(expression)))
                .map(expression -> Expressions.renumber(expression, column -> column - start))
                .toList();
    }

    private static boolean isAtHand(RexNode expression) {
        return RexUtil.isDeterministic(expression)
                && !Expressions.has(
                        expression,
                        part -> part instanceof OuterValue
                                || Subquery.of(part)
                                        .filter(inner -> !isAtHand(inner.plan()))
                                        .isPresent());
    }

    /** Whether it is cheap to run, and gives the same rows each time. */
    private static boolean isAtHand(RelNode plan) {
        return !Plans.has(
                plan,
                node -> (node instanceof Scan scan && !(scan.table() instanceof FilledTable))
                        || node instanceof WorkingRows
                        || node instanceof Windowing
                        || node instanceof Ordering
                        || node instanceof DistinctOn
                        || !Plans.expressions(node).stream().allMatch(RexUtil::isDeterministic));
    }
}
