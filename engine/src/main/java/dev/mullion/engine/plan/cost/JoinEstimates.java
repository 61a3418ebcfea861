package dev.mullion.engine.plan.cost;

import dev.mullion.engine.plan.cost.Estimate.Spread;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.JoinKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** The rows of a join. The keys of the side with fewer different ones are taken to be among those of the other. */
public final class JoinEstimates {
    private JoinEstimates() {}

    /** The conjuncts read the left columns and then the right ones. */
    public static Estimate of(Estimate left, Estimate right, JoinRelType type, List<RexNode> conjuncts) {
        Estimate inner = inner(left, right, conjuncts);
        double matched = Math.min(left.rows(), inner.rows());
        if (type == JoinRelType.SEMI || type == JoinRelType.ANTI) {
            return left.withRows(type == JoinRelType.SEMI ? matched : Math.max(left.rows() - matched, left.rows() / 4));
        }
        if (type == JoinRelType.INNER) {
            return inner;
        }
        double preserved = Math.max(
                type.generatesNullsOnRight() ? left.rows() : 0, type.generatesNullsOnLeft() ? right.rows() : 0);
        return new Estimate(Math.max(inner.rows(), preserved), both(left, right));
    }

    /** How many different keys two joined columns draw from. With no statistics, one is a key of the smaller table. */
    public static double domain(Spread first, Spread second) {
        if (first.distinct().isPresent() != second.distinct().isPresent()) {
            return first.distinct().isPresent() ? first.most() : second.most();
        }
        return first.distinct().isPresent()
                ? Math.max(first.most(), second.most())
                : Math.min(first.most(), second.most());
    }

    /** Whether a condition bounds from two sides, or matches with NULLs, so that a row is likely to find few others. */
    public static boolean isBand(List<RexNode> conjuncts) {
        long bounds = conjuncts.stream()
                .filter(each -> Stream.of(Form.LESS, Form.LESS_OR_EQUAL, Form.GREATER, Form.GREATER_OR_EQUAL)
                        .anyMatch(form -> Expressions.is(each, form)))
                .count();
        return bounds >= 2 || conjuncts.stream().anyMatch(each -> Expressions.is(each, Form.NOT_DISTINCT));
    }

    private static Estimate inner(Estimate left, Estimate right, List<RexNode> conjuncts) {
        int leftWidth = left.columns().size();
        List<Spread> columns = new ArrayList<>(both(left, right));
        List<RexNode> others = new ArrayList<>();
        double combinations = 1;
        double widest = 1;
        double smallerTable = 1;
        for (RexNode conjunct : conjuncts) {
            Optional<JoinKeys.Pair> pair = JoinKeys.pair(conjunct, leftWidth);
            if (pair.isEmpty()) {
                others.add(conjunct);
                continue;
            }
            Spread first = left.of(pair.get().left());
            Spread second = right.of(pair.get().right());
            double domain = domain(first, second);
            combinations *= domain;
            widest = Math.max(widest, domain);
            smallerTable = Math.max(smallerTable, Math.min(first.tableRows(), second.tableRows()));
            JoinKeys.column(pair.get().left()).ifPresent(column -> columns.set(column, joined(first, domain)));
            JoinKeys.column(pair.get().right())
                    .ifPresent(column -> columns.set(leftWidth + column, joined(second, domain)));
        }
        // The parts of a compound key are not independent: together they name a row of the smaller table.
        double keys = Math.min(combinations, Math.max(widest, smallerTable));
        Estimate joined = Selectivity.filter(new Estimate(left.rows() * right.rows() / keys, columns), others);
        return others.size() == conjuncts.size() && isBand(others)
                ? joined.withRows(Math.min(joined.rows(), Math.max(left.rows(), right.rows())))
                : joined;
    }

    private static Spread joined(Spread key, double domain) {
        return key.withDistinct(Math.min(key.most(), domain));
    }

    private static List<Spread> both(Estimate left, Estimate right) {
        return Each.concat(left.columns(), right.columns());
    }
}
