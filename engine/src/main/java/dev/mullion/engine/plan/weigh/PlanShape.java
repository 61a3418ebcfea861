package dev.mullion.engine.plan.weigh;

import com.google.common.hash.Hashing;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.Windowing;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rex.RexCall;

/** What two plans have in common if they should take about as long: their operators without their constants, and roughly their rows. */
final class PlanShape {
    private PlanShape() {}

    static String of(RelNode plan) {
        StringBuilder shape = new StringBuilder();
        for (RelNode node : Plans.operators(plan)) {
            shape.append(node.getClass().getSimpleName()).append(detail(node));
            Plans.parts(node)
                    .filter(part -> !Constant.is(part) && Subquery.of(part).isEmpty())
                    .forEach(part -> shape.append(
                            part instanceof RexCall call ? call.getOperator().getName() : part.toString()));
        }
        return Hashing.sha256().hashUnencodedChars(shape).toString();
    }

    private static Object detail(RelNode node) {
        if (node instanceof Scan scan) {
            return List.of(
                    scan.table().source(), scan.table().schema(), scan.table().name(), scan.indexes());
        }
        if (node instanceof Grouping grouping) {
            return List.of(grouping.sets(), grouping.calls());
        }
        if (node instanceof Ordering ordering) {
            return List.of(ordering.keys(), ordering.cuts());
        }
        // Rows that differ by less than about four times count as the same.
        return node instanceof Windowing window
                ? window.call()
                : node instanceof Filter ? Math.getExponent(RowEstimates.of(node)) / 2 : "";
    }
}
