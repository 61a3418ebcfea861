package dev.mullion.engine.plan.rewrite;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scans;
import dev.mullion.plan.Series;
import dev.mullion.plan.SharedRows;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexUtil;

/**
 * SHARE-001. A grouping that stands twice in a plan, as a WITH table that is used twice does, gives the same rows each time, so it
 * is computed once. All above it then runs in the engine, so it fires only for a large input that gives few rows, and where the
 * plan reads little else.
 */
public final class ShareRepeatedGrouping extends Rule<RelNode> {
    public static final ShareRepeatedGrouping RULE = new ShareRepeatedGrouping();

    private static final double LEAST_INPUT_ROWS = 100_000;
    private static final double MOST_SHARE = 0.2;

    private ShareRepeatedGrouping() {
        super("SHARE-001", RelNode.class);
    }

    @Override
    protected Optional<RelNode> apply(RelNode plan, RuleTrace trace) {
        List<Grouping> all = Plans.all(plan, Grouping.class);
        for (Grouping grouping : all.size() < 2 ? List.<Grouping>of() : all) {
            long uses = all.stream().filter(grouping::deepEquals).count();
            if (uses > 1 && gains(grouping, rowsOfTables(plan) - (double) uses * rowsOfTables(grouping))) {
                trace.record(code(), () -> "computed a grouping once for its " + uses + " uses");
                return Optional.of(shared(plan, grouping, new Object()));
            }
        }
        return Optional.empty();
    }

    private static boolean gains(Grouping grouping, double otherRows) {
        double input = RowEstimates.of(grouping.getInput());
        boolean repeatable = !Plans.has(
                grouping,
                node -> node instanceof SharedRows
                        || node instanceof Series
                        || !Plans.expressions(node).stream().allMatch(RexUtil::isDeterministic));
        return repeatable
                && !Plans.isCorrelated(grouping)
                && input >= LEAST_INPUT_ROWS
                && RowEstimates.of(grouping) + otherRows <= input * MOST_SHARE;
    }

    private static double rowsOfTables(RelNode plan) {
        return Scans.within(plan).stream().mapToDouble(RowEstimates::of).sum();
    }

    private static RelNode shared(RelNode node, Grouping grouping, Object table) {
        return node.deepEquals(grouping)
                ? new SharedRows(node, "", table)
                : Plans.mapBelow(node, below -> shared(below, grouping, table));
    }
}
