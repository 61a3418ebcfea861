package dev.mullion.engine.plan.rewrite;

import com.google.common.collect.Comparators;
import dev.mullion.engine.plan.rewrite.JoinGraph.Part;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.plan.rule.Rules;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Plans;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * JOIN-002, or JOIN-004 where the order stays. Inner joins may be taken in any order. Tables of one source that a condition links are joined first, so
 * that the source can take their join, unless it would send more rows than the tables have. The rest follow, the
 * smallest result first; and a table is never joined before one that it is linked to, which would be a cross product.
 * It must not fire on a volatile condition, whose number of evaluations would change.
 */
final class OrderJoins extends Rule<Join> {
    /** A source joins better than it sends, so a join may grow this much and still be left to it. */
    private static final double MOST_GROWTH = 2;

    OrderJoins() {
        super("JOIN-002", Join.class);
    }

    @Override
    protected Optional<RelNode> apply(Join node, RuleTrace trace) {
        if (!isMovable(node)) {
            return Optional.empty();
        }
        List<Part> parts = new ArrayList<>();
        List<RexNode> conditions = new ArrayList<>();
        flatten(node, 0, parts, conditions, trace);
        JoinGraph graph =
                Plans.sources(node).size() > 1 ? acrossSources(parts, conditions, trace) : asWritten(parts, conditions);
        graph.joinEarliest((left, right) -> graph.linked(left, right, false));
        graph.joinEarliest((left, right) -> true);

        Part whole = graph.first();
        if (widths(whole.plan()).equals(widths(node))
                && Comparators.isInOrder(whole.columns(), Comparator.naturalOrder())) {
            trace.record(
                    "JOIN-004", () -> "kept inner joins in their order, each with the conditions that it can decide");
        } else {
            trace.record(code(), () -> "reordered inner joins: each source's linked tables first, then by size");
        }
        List<Integer> asWritten = Each.index(whole.columns().size(), whole.columns()::indexOf);
        return Optional.of(Plans.pick(whole.plan(), asWritten));
    }

    /** Whoever runs the joins of a single source knows its tables better, and chooses again. */
    private static JoinGraph asWritten(List<Part> parts, List<RexNode> conditions) {
        JoinGraph graph = new JoinGraph(parts);
        graph.require(conditions);
        graph.joinEarliest((left, right) -> graph.linked(left, right, true));
        return graph;
    }

    private static JoinGraph acrossSources(List<Part> parts, List<RexNode> conditions, RuleTrace trace) {
        JoinGraph graph = new JoinGraph(Each.map(parts, part -> withImplied(part, conditions, trace)));
        // A subquery of another source would keep every join above it from the source.
        Map<Boolean, List<RexNode>> crossing =
                conditions.stream().collect(Collectors.partitioningBy(each -> crossesSources(each, parts)));
        graph.require(crossing.getOrDefault(false, List.of()));
        graph.joinSmallest((left, right) -> left.sources().size() == 1
                && left.sources().equals(right.sources())
                && graph.linked(left, right, true)
                && graph.estimate(left, right).rows()
                        <= MOST_GROWTH
                                * (left.estimate().rows() + right.estimate().rows()));
        graph.require(crossing.getOrDefault(true, List.of()));
        graph.joinSmallest((left, right) -> graph.linked(left, right, true));
        return graph;
    }

    private static Part withImplied(Part part, List<RexNode> conditions, RuleTrace trace) {
        ImmutableBitSet columns = ImmutableBitSet.of(part.columns());
        List<RexNode> implied = conditions.stream()
                .flatMap(each -> ImpliedFilters.on(columns, each).stream())
                .toList();
        if (!implied.isEmpty()) {
            trace.record("JOIN-003", () -> "filtered a table by what an OR between tables implies of it");
        }
        return part.filtered(implied);
    }

    private static boolean crossesSources(RexNode condition, List<Part> parts) {
        Set<String> sources = new HashSet<>(SourceConditions.subquerySources(condition));
        if (sources.isEmpty()) {
            return false;
        }
        ImmutableBitSet read = Expressions.inputs(condition);
        parts.stream()
                .filter(part -> part.columns().stream().anyMatch(read::get))
                .forEach(part -> sources.addAll(part.sources()));
        return sources.size() > 1;
    }

    private static boolean isMovable(RelNode node) {
        return node instanceof Join join
                && join.getJoinType() == JoinRelType.INNER
                && RexUtil.isDeterministic(join.getCondition());
    }

    /** The shape of a tree of joins. */
    private static String widths(RelNode node) {
        return isMovable(node)
                ? "(" + widths(node.getInput(0)) + " " + widths(node.getInput(1)) + ")"
                : Integer.toString(Plans.width(node));
    }

    private void flatten(RelNode node, int offset, List<Part> parts, List<RexNode> conditions, RuleTrace trace) {
        Consumer<RexNode> lift = conjunct -> conditions.add(Expressions.renumber(conjunct, index -> index + offset));
        if (isMovable(node)) {
            Join join = (Join) node;
            flatten(join.getLeft(), offset, parts, conditions, trace);
            flatten(join.getRight(), offset + Plans.width(join.getLeft()), parts, conditions, trace);
            Expressions.conjuncts(join.getCondition()).forEach(lift);
            return;
        }
        RelNode input = node;
        if (node instanceof Filter filter
                && RexUtil.isDeterministic(filter.getCondition())
                && Plans.sources(filter.getInput()).size() == 1) {
            SourceConditions parted = SourceConditions.of(filter);
            parted.foreign().forEach(lift);
            input = parted.input();
        }
        List<Integer> columns =
                IntStream.range(offset, offset + Plans.width(node)).boxed().toList();
        parts.add(new Part(Rules.downward(input, this, trace), columns));
    }
}
