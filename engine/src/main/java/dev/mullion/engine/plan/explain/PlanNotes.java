package dev.mullion.engine.plan.explain;

import dev.mullion.engine.plan.physical.KeyFilter;
import dev.mullion.engine.plan.physical.Lookup;
import dev.mullion.engine.plan.physical.RowFlow;
import dev.mullion.engine.plan.place.Remote;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Windowing;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;

/** What reading does to a scan's columns, which join keys a source is sent, and which operators bypass the executor. */
final class PlanNotes {
    private PlanNotes() {}

    /** The notes on one operator of a placed plan. */
    static List<String> on(RelNode node, RelNode placed) {
        if (node instanceof Remote remote) {
            return remote.keyFilters().stream().map(PlanNotes::of).toList();
        }
        if (node instanceof Scan scan) {
            return scan.columns().stream()
                    .filter(column -> !column.note().isEmpty())
                    .map(column -> column.name() + ": " + column.note())
                    .toList();
        }
        if (node instanceof Join) {
            return Lookup.of(placed).filter(lookup -> lookup.join().equals(node)).map(PlanNotes::of).stream()
                    .toList();
        }
        boolean wide = node instanceof Windowing
                && RowFlow.of(node).step() == RowFlow.Step.SORTING_WINDOW
                && RowFlow.canStayInExecutor(node)
                && Plans.operators(placed).contains(node);
        return wide ? List.of("its frame is wide, so the rolling operator computes it after a sort") : List.of();
    }

    private static String of(Lookup lookup) {
        return "looks each row up among those from "
                + lookup.small().remote().source().name() + ", without the executor, if those prove few";
    }

    private static String of(KeyFilter filter) {
        return "narrowed to the rows whose "
                + filter.to().getRowType().getFieldNames().get(filter.toColumn())
                + " is among the values of "
                + filter.from().getRowType().getFieldNames().get(filter.fromColumn())
                + " from " + filter.from().source().name() + ", if those are at most " + filter.mostKeys();
    }
}
