package dev.mullion.engine.language.bind;

import dev.mullion.plan.Aggregation;
import dev.mullion.plan.DistinctOn;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SharedRows;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexUtil;

/** Finds the plans that have more than one right answer, so that two runs over the same tables may differ. */
final class UnrepeatablePlans {
    private static final Set<Aggregation> BY_PEERS =
            EnumSet.of(Aggregation.RANK, Aggregation.DENSE_RANK, Aggregation.PERCENT_RANK, Aggregation.CUME_DIST);
    private static final Set<Aggregation> PICKING = EnumSet.of(
            Aggregation.MIN,
            Aggregation.MAX,
            Aggregation.ARG_MIN,
            Aggregation.ARG_MAX,
            Aggregation.QUANTILE,
            Aggregation.QUANTILE_DISC,
            Aggregation.MODE);

    private UnrepeatablePlans() {}

    static boolean is(RelNode plan) {
        return isRandom(plan) || Plans.has(plan, UnrepeatablePlans::dependsOnArrival);
    }

    static boolean isRandom(RelNode plan) {
        return Plans.operators(plan).stream()
                .flatMap(node -> Plans.expressions(node).stream())
                .anyMatch(expression -> !RexUtil.isDeterministic(expression));
    }

    /** The plan with its shared tables read as any other where they are used once, outside a correlated subquery. */
    static RelNode withoutLoneUses(RelNode plan) {
        List<SharedRows> uses = SharedRows.within(plan);
        if (uses.isEmpty()) {
            return plan;
        }
        Set<Object> seen = new HashSet<>();
        Stream<SharedRows> perRow = Plans.operators(plan).stream()
                .flatMap(node -> Subquery.within(node).stream())
                .map(Subquery::plan)
                .filter(Plans::isCorrelated)
                .flatMap(inner -> SharedRows.within(inner).stream());
        return keeping(
                plan,
                Stream.concat(uses.stream().filter(use -> !seen.add(use.table())), perRow)
                        .map(SharedRows::table)
                        .collect(Collectors.toSet()));
    }

    private static RelNode keeping(RelNode node, Set<Object> repeated) {
        RelNode over = Plans.mapBelow(node, below -> keeping(below, repeated));
        return over instanceof SharedRows use && !repeated.contains(use.table()) ? use.getInput() : over;
    }

    /** The order in which rows arrive settles ties, and the last bits of a floating sum. */
    private static boolean dependsOnArrival(RelNode node) {
        if (node instanceof DistinctOn) {
            return true;
        }
        if (node instanceof Ordering ordering) {
            return ordering.cuts() && !ordering.isFence();
        }
        if (node instanceof Grouping grouping) {
            return grouping.calls().stream()
                    .anyMatch(call -> rounds(call.function(), call.type())
                            || !call.order().isEmpty());
        }
        if (!(node instanceof Windowing window)
                || BY_PEERS.contains(window.call().function())) {
            return false;
        }
        WindowCall call = window.call();
        boolean wholePeers =
                call.frame().unit() != Frame.Unit.ROWS || call.frame().equals(Frame.PARTITION);
        return !wholePeers || !call.function().aggregates() || rounds(call.function(), call.type());
    }

    private static boolean rounds(Aggregation function, RelDataType result) {
        return Kind.of(result).isFloating() && !PICKING.contains(function);
    }
}
