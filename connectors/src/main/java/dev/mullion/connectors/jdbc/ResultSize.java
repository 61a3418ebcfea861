package dev.mullion.connectors.jdbc;

import dev.mullion.engine.batch.Batch;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import java.util.List;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** What can be told of a statement's rows before it runs, which decides how they are fetched. */
enum ResultSize {
    /** They are known to fit in one batch. */
    FEW,
    /** They are a table's rows in no order, and its statistics, which may be wrong, say that they are few. */
    LIKELY_FEW,
    /** They are windows over the rows of some keys: more than a few, but not so many that reading them by an index hurts. */
    WINDOWS_OF_KEYS,
    ANY;

    private static final double LIKELY_ROWS = 500;
    private static final double LIKELY_WINDOWED_ROWS = 20_000;

    static ResultSize of(RelNode plan) {
        if (isFew(plan)) {
            return FEW;
        }
        if (isWindowsOfKeys(plan, false)) {
            return WINDOWS_OF_KEYS;
        }
        return likelyRows(plan) <= LIKELY_ROWS ? LIKELY_FEW : ANY;
    }

    private static boolean isFew(RelNode plan) {
        if (plan instanceof Ordering ordering && ordering.limit().orElse(Long.MAX_VALUE) <= Batch.MAX_ROWS) {
            return true;
        }
        if (plan instanceof Grouping grouping && grouping.keys().isEmpty()) {
            return true;
        }
        return (plan instanceof Project || plan instanceof Filter || plan instanceof Ordering)
                && isFew(plan.getInput(0));
    }

    private static boolean isWindowsOfKeys(RelNode plan, boolean windowed) {
        if (!Subquery.within(plan).isEmpty()) {
            return false;
        }
        if (plan instanceof Project || plan instanceof Windowing) {
            return isWindowsOfKeys(plan.getInput(0), windowed || plan instanceof Windowing);
        }
        return windowed && plan instanceof Filter && likelyRows(plan) <= LIKELY_WINDOWED_ROWS;
    }

    private static double likelyRows(RelNode plan) {
        if (plan instanceof Scan scan) {
            OptionalLong rows = scan.table().rowEstimate();
            return rows.isPresent() ? (double) rows.getAsLong() : Double.POSITIVE_INFINITY;
        }
        if (plan instanceof Filter filter && filter.getInput() instanceof Scan scan) {
            return likelyRows(scan)
                    * Expressions.conjuncts(filter.getCondition()).stream()
                            .mapToDouble(conjunct -> share(conjunct, scan))
                            .reduce(1, Math::min);
        }
        return plan instanceof Project ? likelyRows(plan.getInput(0)) : Double.POSITIVE_INFINITY;
    }

    /** Of the table's rows, the share that a look-up of keys finds; 1 for any other condition. */
    private static double share(RexNode condition, Scan scan) {
        if (!Expressions.is(condition, Form.EQUALS) && !Expressions.is(condition, Form.IN)) {
            return 1;
        }
        List<RexNode> operands = Expressions.operands(condition);
        List<RexNode> keys = operands.subList(1, operands.size());
        if (!(Expressions.unwidened(operands.get(0)) instanceof RexInputRef column)
                || !keys.stream().allMatch(Constant::is)) {
            return 1;
        }
        return keys.size()
                / scan.table()
                        .statistics(scan.indexes().get(column.getIndex()))
                        .distinct()
                        .orElse(1);
    }
}
