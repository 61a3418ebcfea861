package dev.mullion.engine.plan.rewrite;

import com.google.common.collect.Sets;
import dev.mullion.engine.plan.cost.Estimate;
import dev.mullion.engine.plan.cost.JoinEstimates;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;

/** The inputs of a tree of inner joins and the conditions among them, while they are put together again pair by pair. */
final class JoinGraph {
    /** Past this many inputs, weighing every pair at every step would take too long. */
    private static final int MOST_WEIGHED = 24;

    /** A plan over some of the inputs; {@code columns} are their places in the row as it was written. */
    record Part(RelNode plan, List<Integer> columns, Set<String> sources, Estimate estimate) {
        Part(RelNode plan, List<Integer> columns) {
            this(plan, columns, Plans.sources(plan), RowEstimates.estimate(plan));
        }

        /** With more conditions, which read the row as it was written. */
        Part filtered(List<RexNode> conditions) {
            return conditions.isEmpty() ? this : new Part(Plans.filter(plan, local(conditions, columns)), columns);
        }
    }

    private record Condition(RexNode expression, ImmutableBitSet reads) {}

    private final List<Part> parts;
    private final List<Condition> conditions = new ArrayList<>();

    JoinGraph(List<Part> parts) {
        this.parts = new ArrayList<>(parts);
    }

    /** Adds conditions. One that a part can already decide becomes its filter, unless it reads no column at all. */
    void require(List<RexNode> expressions) {
        expressions.forEach(each -> conditions.add(new Condition(each, Expressions.inputs(each))));
        parts.replaceAll(part -> {
            List<Condition> own =
                    Each.filter(ready(part.columns()), each -> !each.reads().isEmpty() || parts.size() == 1);
            conditions.removeAll(own);
            return part.filtered(expressions(own));
        });
    }

    Part first() {
        return parts.get(0);
    }

    /** Joins pairs of parts, the earliest first, until no pair passes the test. */
    void joinEarliest(BiPredicate<Part, Part> test) {
        for (int left = 0; left < parts.size(); left++) {
            int right = left + 1;
            while (right < parts.size()) {
                if (test.test(parts.get(left), parts.get(right))) {
                    join(left, right);
                    right = left + 1;
                } else {
                    right++;
                }
            }
        }
    }

    /** Joins pairs of parts, each time the one with the fewest rows, until no pair passes the test. */
    void joinSmallest(BiPredicate<Part, Part> test) {
        if (parts.size() > MOST_WEIGHED) {
            joinEarliest(test);
            return;
        }
        while (true) {
            int bestLeft = -1;
            int bestRight = -1;
            double fewest = Double.POSITIVE_INFINITY;
            for (int left = 0; left < parts.size(); left++) {
                for (int right = left + 1; right < parts.size(); right++) {
                    double rows = test.test(parts.get(left), parts.get(right))
                            ? estimate(parts.get(left), parts.get(right)).rows()
                            : Double.POSITIVE_INFINITY;
                    if (rows < fewest) {
                        fewest = rows;
                        bestLeft = left;
                        bestRight = right;
                    }
                }
            }
            if (bestLeft < 0) {
                return;
            }
            join(bestLeft, bestRight);
        }
    }

    /** Whether a condition reads both parts and no other. */
    boolean linked(Part left, Part right, boolean byEquality) {
        ImmutableBitSet first = ImmutableBitSet.of(left.columns());
        ImmutableBitSet second = ImmutableBitSet.of(right.columns());
        return conditions.stream()
                .filter(condition -> !byEquality || Expressions.is(condition.expression(), Form.EQUALS))
                .map(Condition::reads)
                .anyMatch(read -> read.intersects(first)
                        && read.intersects(second)
                        && first.union(second).contains(read));
    }

    Estimate estimate(Part left, Part right) {
        List<Integer> columns = columns(left, right);
        return JoinEstimates.of(
                left.estimate(), right.estimate(), JoinRelType.INNER, local(expressions(ready(columns)), columns));
    }

    /** Joins two parts on every condition that has become possible. */
    private void join(int leftPlace, int rightPlace) {
        Part left = parts.get(leftPlace);
        Part right = parts.remove(rightPlace);
        Estimate estimate = estimate(left, right);
        List<Integer> columns = columns(left, right);
        List<Condition> ready = ready(columns);
        conditions.removeAll(ready);
        RexNode on = Plans.condition(local(expressions(ready), columns));
        parts.set(
                leftPlace,
                new Part(
                        Plans.join(left.plan(), right.plan(), JoinRelType.INNER, on),
                        columns,
                        Sets.union(left.sources(), right.sources()).immutableCopy(),
                        estimate));
    }

    private List<Condition> ready(List<Integer> columns) {
        ImmutableBitSet available = ImmutableBitSet.of(columns);
        return Each.filter(conditions, condition -> available.contains(condition.reads()));
    }

    private static List<Integer> columns(Part left, Part right) {
        return Each.concat(left.columns(), right.columns());
    }

    private static List<RexNode> expressions(List<Condition> conditions) {
        return Each.map(conditions, Condition::expression);
    }

    private static List<RexNode> local(List<RexNode> conditions, List<Integer> columns) {
        return Each.map(conditions, each -> Expressions.renumber(each, columns::indexOf));
    }
}
