package dev.mullion.engine.plan.physical;

import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.rex.RexNode;

/**
 * Finds where one source's part of a placed plan has use only for rows whose key another part has: the sides of a join,
 * an IN subquery and its filter, and a correlated subquery and the rows that it is asked about.
 */
final class KeyLinks {
    /** A column of a source's part. */
    record End(Remote remote, int column) {}

    /** Rows at {@code to} count only if their value is at {@code from} too. */
    record Link(End from, End to) {}

    private final List<Link> links = new ArrayList<>();

    private KeyLinks() {}

    static List<Link> within(RelNode placed) {
        KeyLinks found = new KeyLinks();
        for (RelNode operator : Plans.operators(placed)) {
            if (operator instanceof Join join) {
                found.join(join);
            }
            if (operator instanceof Filter filter) {
                Expressions.conjuncts(filter.getCondition()).forEach(each -> found.membership(filter.getInput(), each));
            }
            Plans.parts(operator).forEach(part -> found.correlation(operator, part));
        }
        return found.links;
    }

    private void join(Join join) {
        for (JoinKeys.Pair pair : JoinKeys.of(join)) {
            JoinRelType type = join.getJoinType();
            if (!type.generatesNullsOnLeft()) {
                link(origin(join.getLeft(), pair.left()), join.getRight(), pair.right());
            }
            if (!type.generatesNullsOnRight() && type != JoinRelType.ANTI) {
                link(origin(join.getRight(), pair.right()), join.getLeft(), pair.left());
            }
        }
    }

    /** As a whole conjunct, an IN that is NULL drops its row just as one that is false. */
    private void membership(RelNode input, RexNode conjunct) {
        Subquery.of(conjunct)
                .filter(each -> each.question() == Subquery.Question.IN)
                .ifPresent(subquery -> {
                    RexNode value = Expressions.operands(conjunct).get(0);
                    RexNode candidate = Expressions.column(subquery.plan(), 0);
                    link(origin(input, value), subquery.plan(), candidate);
                    link(origin(subquery.plan(), candidate), input, value);
                });
    }

    private void correlation(RelNode operator, RexNode call) {
        Subquery.of(call).ifPresent(subquery -> {
            List<RexNode> values = subquery.outerValues(Expressions.operands(call));
            correlation(subquery.plan(), outer -> originIn(operator, values.get(outer.getIndex())));
        });
    }

    /** Not the subqueries nested in the plan, whose outer values are their own. */
    private void correlation(RelNode node, Function<OuterValue, Optional<End>> origin) {
        node.getInputs().forEach(input -> correlation(input, origin));
        if (!(node instanceof Filter filter)) {
            return;
        }
        for (RexNode conjunct : Expressions.conjuncts(filter.getCondition())) {
            List<RexNode> sides = Expressions.is(conjunct, Form.EQUALS) ? Expressions.operands(conjunct) : List.of();
            for (int side = 0; side < sides.size(); side++) {
                if (Expressions.unwidened(sides.get(side)) instanceof OuterValue outer) {
                    link(origin.apply(outer), filter.getInput(), sides.get(1 - side));
                }
            }
        }
    }

    private void link(Optional<End> from, RelNode node, RexNode key) {
        // A list of floating constants would have to tell NaN and the two zeros apart, and one of JSON its spellings.
        if (from.isPresent() && Kind.of(key.getType()).hasOneSpelling()) {
            narrowable(node, key).forEach(to -> links.add(new Link(from.get(), to)));
        }
    }

    /** A column that holds at least every value, NULL aside, that the key takes in the node's rows. */
    private static Optional<End> origin(RelNode node, RexNode key) {
        OptionalInt found = JoinKeys.column(key);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        int column = found.getAsInt();
        if (node instanceof Remote remote) {
            return Optional.of(new End(remote, column));
        }
        if (node instanceof Project project) {
            return origin(project.getInput(), project.getProjects().get(column));
        }
        if (node instanceof Grouping grouping && column < grouping.keys().size()) {
            return origin(
                    grouping.getInput(),
                    Expressions.column(grouping.getInput(), grouping.keys().get(column)));
        }
        boolean passesOn =
                node instanceof Filter || node instanceof Join || node instanceof Ordering || isExecutorWindow(node);
        return passesOn ? originIn(node, key) : Optional.empty();
    }

    /** As {@link #origin}, for a key over the columns of an operator's inputs, side by side. */
    private static Optional<End> originIn(RelNode operator, RexNode key) {
        int column = JoinKeys.column(key).orElse(-1);
        for (RelNode input : operator.getInputs()) {
            int width = Plans.width(input);
            if (column >= 0 && column < width) {
                return origin(input, Expressions.column(input, column));
            }
            column -= width;
        }
        return Optional.empty();
    }

    /** The columns at which dropping the rows with some keys drops just the node's rows with those keys. */
    private static Stream<End> narrowable(RelNode node, RexNode key) {
        OptionalInt found = JoinKeys.column(key);
        if (found.isEmpty()) {
            return Stream.empty();
        }
        int column = found.getAsInt();
        if (node instanceof Remote remote) {
            return Stream.of(new End(remote, column));
        }
        if (node instanceof Project project) {
            return narrowable(project.getInput(), project.getProjects().get(column));
        }
        if (node instanceof Grouping grouping
                && grouping.isPlain()
                && column < grouping.keys().size()) {
            return narrowable(
                    grouping.getInput(),
                    Expressions.column(grouping.getInput(), grouping.keys().get(column)));
        }
        if (node instanceof Join join) {
            int leftWidth = Plans.width(join.getLeft());
            if (column < leftWidth) {
                return join.getJoinType().generatesNullsOnLeft() ? Stream.empty() : narrowable(join.getLeft(), key);
            }
            return join.getJoinType().generatesNullsOnRight()
                    ? Stream.empty()
                    : narrowable(join.getRight(), Expressions.column(join.getRight(), column - leftWidth));
        }
        boolean rowByRow = node instanceof Filter
                || node instanceof Union
                || (node instanceof Ordering ordering && !ordering.cuts())
                || (node instanceof Windowing window
                        && isExecutorWindow(window)
                        && window.call().partition().contains(column));
        return rowByRow ? node.getInputs().stream().flatMap(input -> narrowable(input, key)) : Stream.empty();
    }

    /** A window that runs in Java parts the executor's query in two, and keys pass only within one. */
    private static boolean isExecutorWindow(RelNode node) {
        return node instanceof Windowing && RowFlow.of(node).java().isEmpty();
    }
}
