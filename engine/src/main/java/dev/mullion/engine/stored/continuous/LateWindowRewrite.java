package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.source.Sink;
import dev.mullion.engine.source.SourceSchema;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.TickRanges.Span;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Column;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SourceTable;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;

/** Writes anew the windows of rows that came late. */
record LateWindowRewrite(StoredContinuousQuery standing, WindowedPlan plan, Poll poll) {
    /** Why that cannot be done, or not without losing rows. */
    Optional<String> obstacle(LateRows.Found found, TickRanges stale) {
        ProgressMark mark = found.after();
        if (plan.edgeColumn().isEmpty()) {
            return Optional.of("the query does not select " + plan.edgeNames()
                    + ", by which their windows would be found in the sink");
        }
        if (found.grown().stream()
                .anyMatch(stretch -> stretch.from() < mark.past().purged())) {
            return Optional.of(
                    "the table has since lost older rows of those windows; on_late = 'recompute' writes them from what is left");
        }
        long first = stale.spans().stream()
                .map(Span::from)
                .reduce(plan.grid().firstOpenAt(mark.past().first()), Math::min);
        return inSink(TickRanges.of(first, mark.next()))
                        > mark.rows() + mark.past().surplus()
                ? Optional.of(
                        standing.sink()
                                + " holds rows of those times that this query did not write; on_late = 'recompute' replaces them too")
                : Optional.empty();
    }

    /** How many rows the sink has of the windows with these starts. */
    long inSink(TickRanges starts) {
        SourceSchema source = poll.planner()
                .catalog()
                .within(poll.scope())
                .schema(standing.sink().source());
        SourceTable table =
                source.table(standing.sink().schema(), standing.sink().table());
        List<String> names = Each.map(table.columns(), Column::name);
        RelNode times = Scan.of(
                Plans.newCluster(),
                table,
                List.of(names.indexOf(new Name(edge(), false).among(names).orElseThrow())));
        RelNode rows = Plans.filter(
                times,
                List.of(new TickRanges(Each.map(starts.spans(), plan::edges)).condition(Expressions.column(times, 0))));
        GroupCall count = new GroupCall(Aggregation.COUNT_ROWS, List.of(), "rows");
        return (Long) poll.value(new Grouping(rows, List.of(), List.of(count))).orElseThrow();
    }

    /** Gives how many rows it wrote. */
    long replace(TickRanges stale, Sink.Write write) {
        long written = 0;
        for (Span starts : stale.spans()) {
            Span edges = plan.edges(starts);
            write.delete(
                    edge(),
                    Ticks.isFinite(edges.from()) ? Ticks.value(edges.from(), plan.kind()) : null,
                    Ticks.value(edges.to(), plan.kind()));
            written += poll.forEach(plan.rows(starts), write::insert);
        }
        return written;
    }

    private String edge() {
        return standing.columns().get(plan.edgeColumn().orElseThrow());
    }
}
