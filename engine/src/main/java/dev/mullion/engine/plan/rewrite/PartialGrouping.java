package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.ExpressionText;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;

/**
 * Finds the place for the first step of a grouping, and rebuilds the plan above it. Rows of one source that agree in
 * everything else that is read of them meet the same fate in each filter and join, so one row that holds their
 * aggregates can stand for them all. That needs every aggregate to read the same side of each join on the way.
 *
 * <p>Each method takes the expressions that must be carried upward and the calls, both over a plan's columns. It gives
 * a plan of the carried values, followed by the calls' partial results.
 */
record PartialGrouping(JoinReduction reduction) {
    private static final double LEAST_ROWS = 10_000;

    /** With smaller groups, a source spills them to disk and takes longer than it would to send the rows. */
    private static final double LEAST_ROWS_A_GROUP = 20;

    /** Whether a source's rows meet another's, or rows written in the query, such as the slides of HOP. */
    static boolean crossesSources(RelNode node) {
        int sources = Plans.sources(node).size();
        return sources > 1 || (sources == 1 && joinsInlineRows(node));
    }

    private static boolean joinsInlineRows(RelNode node) {
        return node.getInputs().stream()
                .anyMatch(input -> input instanceof InlineRows ? node instanceof Join : joinsInlineRows(input));
    }

    Optional<RelNode> below(RelNode node, List<RexNode> carried, List<GroupCall> calls) {
        if (Plans.sources(node).size() == 1 && !crossesSources(node)) {
            return Optional.of(group(node, carried, calls))
                    .filter(this::isWorthIt)
                    .map(RelNode.class::cast);
        }
        if (node instanceof Project project) {
            return belowProject(project, carried, calls);
        }
        if (node instanceof Union union) {
            return belowUnion(union, carried, calls);
        }
        boolean movable = Plans.expressions(node).stream().allMatch(RexUtil::isDeterministic)
                && arguments(calls).allMatch(HarmlessExpressions::is);
        if (movable && node instanceof Filter filter) {
            return belowFilter(filter, carried, calls);
        }
        return movable && node instanceof Join join ? belowJoin(join, carried, calls) : Optional.empty();
    }

    private boolean isWorthIt(Grouping grouping) {
        // One group would hold both 0 and -0, which a function above may tell apart.
        if (grouping.keys().stream()
                .anyMatch(key -> !Kind.of(
                                Expressions.column(grouping.getInput(), key).getType())
                        .hasOneSpelling())) {
            return false;
        }
        double rows = RowEstimates.of(grouping.getInput());
        return reduction == JoinReduction.ALWAYS
                || (rows >= LEAST_ROWS && RowEstimates.of(grouping) * LEAST_ROWS_A_GROUP <= rows);
    }

    private static Grouping group(RelNode node, List<RexNode> carried, List<GroupCall> calls) {
        List<RexNode> columns = new ArrayList<>(carried);
        List<GroupCall> renumbered = map(calls, argument -> {
            columns.add(argument);
            return new RexInputRef(columns.size() - 1, argument.getType());
        });
        return new Grouping(
                project(node, columns),
                IntStream.range(0, carried.size()).boxed().toList(),
                renumbered);
    }

    private Optional<RelNode> belowProject(Project project, List<RexNode> carried, List<GroupCall> calls) {
        if (!Stream.concat(carried.stream(), arguments(calls))
                .allMatch(each -> MergeProjects.canInline(each, project))) {
            return Optional.empty();
        }
        UnaryOperator<RexNode> inline = each -> MergeProjects.inline(each, project);
        return below(project.getInput(), Each.map(carried, inline), map(calls, inline));
    }

    /** An input that would not gain by itself is grouped too, since all must have the same columns. */
    private Optional<RelNode> belowUnion(Union union, List<RexNode> carried, List<GroupCall> calls) {
        List<Optional<RelNode>> reduced = Each.map(union.getInputs(), input -> below(input, carried, calls));
        if (reduced.stream().allMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        return Optional.of(Plans.unionAll(Each.index(
                reduced.size(),
                index -> reduced.get(index).orElseGet(() -> group(union.getInput(index), carried, calls)))));
    }

    private Optional<RelNode> belowFilter(Filter filter, List<RexNode> carried, List<GroupCall> calls) {
        SourceConditions parted = crossesSources(filter.getInput())
                ? new SourceConditions(filter.getInput(), Expressions.conjuncts(filter.getCondition()))
                : SourceConditions.of(filter);
        RexNode condition = Expressions.and(parted.foreign());
        Side side = new Side(parted.input(), 0, false, carried, condition);
        return side.reduced(calls).map(input -> {
            RelNode filtered = Plans.filter(input, List.of(side.rebase(condition, input)));
            return side.results(filtered, input, carried, calls);
        });
    }

    private Optional<RelNode> belowJoin(Join join, List<RexNode> carried, List<GroupCall> calls) {
        JoinRelType type = join.getJoinType();
        int leftWidth = Plans.width(join.getLeft());
        RexNode on = join.getCondition();
        Side left = new Side(join.getLeft(), 0, type.generatesNullsOnLeft(), carried, on);
        Side right = new Side(join.getRight(), leftWidth, type.generatesNullsOnRight(), carried, on);
        Supplier<Optional<RelNode>> onLeft = () -> left.reduced(calls)
                .map(input -> left.results(
                        Plans.join(input, join.getRight(), type, left.rebase(on, input)), input, carried, calls));
        if (!type.projectsRight()) {
            return onLeft.get();
        }
        Supplier<Optional<RelNode>> onRight = () -> right.reduced(calls)
                .map(input -> right.results(
                        Plans.join(join.getLeft(), input, type, right.rebase(on, input)), input, carried, calls));
        return RowEstimates.of(join.getLeft()) >= RowEstimates.of(join.getRight())
                ? onLeft.get().or(onRight)
                : onRight.get().or(onLeft);
    }

    /** The input of a filter or a join that is to be reduced. Expressions are over that operator's whole row. */
    private final class Side {
        private final RelNode input;
        private final int offset;
        private final int width;
        private final boolean padded;

        /** What it must give: whole expressions where they can be computed early, and otherwise their columns. */
        private final List<RexNode> keys;

        Side(RelNode input, int offset, boolean padded, List<RexNode> carried, RexNode condition) {
            this.input = input;
            this.offset = offset;
            this.width = Plans.width(input);
            this.padded = padded;
            this.keys = Stream.concat(
                            carried.stream().flatMap(each -> isEarly(each) ? Stream.of(each) : ownColumns(each)),
                            ownColumns(condition))
                    .distinct()
                    .toList();
        }

        Optional<RelNode> reduced(List<GroupCall> calls) {
            // With no key there would be a row even for no input.
            boolean possible = !keys.isEmpty()
                    && arguments(calls)
                            .allMatch(each -> isEarly(each)
                                    || (!padded && Expressions.inputs(each).isEmpty()));
            UnaryOperator<RexNode> own = each -> Expressions.renumber(each, index -> index - offset);
            return possible ? below(input, Each.map(keys, own), map(calls, own)) : Optional.empty();
        }

        /** The expression over the row in which the reduced input has taken this one's place. */
        RexNode rebase(RexNode expression, RelNode reduced) {
            if (keys.contains(expression)) {
                return new RexInputRef(offset + keys.indexOf(expression), expression.getType());
            }
            int growth = Plans.width(reduced) - width;
            return Expressions.substitute(expression, column -> {
                if (owns(column.getIndex())) {
                    return rebase(column, reduced);
                }
                return column.getIndex() < offset
                        ? column
                        : new RexInputRef(column.getIndex() + growth, column.getType());
            });
        }

        RelNode results(RelNode rebuilt, RelNode reduced, List<RexNode> carried, List<GroupCall> calls) {
            List<RexNode> results = new ArrayList<>();
            carried.forEach(each -> results.add(rebase(each, reduced)));
            for (int index = 0; index < calls.size(); index++) {
                RexNode partial = Expressions.column(rebuilt, offset + keys.size() + index);
                // A padded row is one row, with no value in it.
                results.add(
                        padded && calls.get(index).function() == Aggregation.COUNT_ROWS
                                ? Expressions.call(Form.COALESCE, partial.getType(), List.of(partial, Constant.of(1L)))
                                : partial);
            }
            return project(rebuilt, results);
        }

        /** On a padded row only a bare column is sure to be NULL, as it would be if it were computed first. */
        private boolean isEarly(RexNode expression) {
            List<Integer> read = Expressions.inputs(expression).asList();
            return !read.isEmpty()
                    && read.stream().allMatch(this::owns)
                    && (padded ? expression instanceof RexInputRef : HarmlessExpressions.is(expression));
        }

        private Stream<RexNode> ownColumns(RexNode expression) {
            return Expressions.parts(expression).stream()
                    .filter(part -> part instanceof RexInputRef column && owns(column.getIndex()));
        }

        private boolean owns(int column) {
            return column >= offset && column < offset + width;
        }
    }

    private static RelNode project(RelNode input, List<RexNode> expressions) {
        return Plans.project(input, expressions, Each.map(expressions, each -> ExpressionText.of(each, input)));
    }

    private static Stream<RexNode> arguments(List<GroupCall> calls) {
        return calls.stream().flatMap(call -> call.arguments().stream());
    }

    private static List<GroupCall> map(List<GroupCall> calls, UnaryOperator<RexNode> change) {
        return Each.map(calls, call -> new GroupCall(call.function(), Each.map(call.arguments(), change), call.name()));
    }
}
