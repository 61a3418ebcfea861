package dev.mullion.engine.plan.place;

import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.engine.plan.rule.Rule;
import dev.mullion.engine.plan.rule.RuleTrace;
import dev.mullion.engine.source.Pushdown;
import dev.mullion.engine.source.Remote;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Carrier;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexInputRef;

/**
 * WINDOW-005. A window that stays here gives the same rows whatever order its input comes in. In the window's own order,
 * the rolling operator computes it as the rows arrive, and nothing is sorted. It fires only where an index gives that order
 * for about the cost of a scan, which is where the table is stored so, and where the partitions are few.
 */
public final class ReadInWindowOrder extends Rule<Windowing> {
    private static final double LEAST_ROWS = 100_000;

    public ReadInWindowOrder() {
        super("WINDOW-005", Windowing.class, Remote.class);
    }

    @Override
    protected Optional<RelNode> apply(Windowing window, RuleTrace trace) {
        Remote input = (Remote) window.getInput();
        List<SortKey> order = window.call().order();
        if (input.convention().pushdown() != Pushdown.AUTO
                || order.isEmpty()
                || !isStoredInOrder(input.plan(), order.get(0))
                || RowEstimates.of(input) < LEAST_ROWS
                || !RollingWindows.holdsEveryPartition(window)) {
            return Optional.empty();
        }
        Placing placing = (Placing) trace;
        return placing.offer(input.convention(), new Ordering(input.plan(), order, 0, OptionalLong.empty(), false))
                .taken()
                .map(ordered -> {
                    RelNode streamed = new Windowing(ordered, window.call());
                    placing.kept(window).ifPresent(reason -> placing.keep(streamed, reason));
                    placing.record(
                            code(), () -> "read the rows of " + window.call().name() + " in its order, by an index");
                    return streamed;
                });
    }

    /** An index has NULLs after its values, and text in its collation's order. */
    private static boolean isStoredInOrder(RelNode node, SortKey key) {
        if (node instanceof Scan scan) {
            return key.nullsFirst() == key.descending()
                    && Carrier.of(scan.columns().get(key.column()).type()) != Carrier.TEXT
                    && scan.statistics(scan.indexes().get(key.column())).storedInOrder()
                    && scan.table().isIndexedBy(List.of(scan.indexes().get(key.column())));
        }
        if (node instanceof Project project) {
            return project.getProjects().get(key.column()) instanceof RexInputRef column
                    && isStoredInOrder(project.getInput(), key.renumber(_place -> column.getIndex()));
        }
        return node instanceof Filter filter && isStoredInOrder(filter.getInput(), key);
    }
}
