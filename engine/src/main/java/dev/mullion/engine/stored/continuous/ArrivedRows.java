package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.language.bind.AppendedRows;
import dev.mullion.engine.source.TableName;
import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scan;
import dev.mullion.plan.SortKey;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * The rows of one APPENDS, as the small questions that a poll asks of them. Each is a range of one time, so an index on
 * that time answers it.
 *
 * @param time what puts a row in its windows, over the table's columns
 * @param start the tick of the first change time that is read
 */
record ArrivedRows(AppendedRows table, RexNode time, long start) {
    /** The table's rows whose time lies in the ranges. */
    RelNode rows(TickRanges times) {
        RelNode scan = Scan.of(table.getCluster(), table.table());
        return start == Ticks.MINUS_INFINITY || time.equals(table.changeTime())
                ? Plans.filter(
                        scan, List.of(times.intersect(TickRanges.from(start)).condition(time)))
                : Plans.filter(
                        scan, List.of(TickRanges.from(start).condition(table.changeTime()), times.condition(time)));
    }

    /** Equal for two that read the same rows by the same time. */
    List<Object> identity() {
        return List.of(TableName.of(table.table()), time, start);
    }

    long count(TickRanges times, Poll poll) {
        return (Long) aggregate(Aggregation.COUNT, times, poll).orElseThrow();
    }

    Optional<Long> first(TickRanges times, Poll poll) {
        return aggregate(Aggregation.MIN, times, poll).map(Ticks::of);
    }

    Optional<Long> last(TickRanges times, Poll poll) {
        return aggregate(Aggregation.MAX, times, poll).map(Ticks::of);
    }

    /** The time of the row that has so many before it, if there are that many. */
    Optional<Long> after(long rows, TickRanges times, Poll poll) {
        return poll.value(new Ordering(times(times), List.of(SortKey.ascending(0)), rows, OptionalLong.of(1), false))
                .map(Ticks::of);
    }

    private Optional<Object> aggregate(Aggregation function, TickRanges times, Poll poll) {
        RelNode rows = times(times);
        GroupCall call = new GroupCall(function, Expressions.columns(rows), "answer");
        return poll.value(new Grouping(rows, List.of(), List.of(call)));
    }

    private RelNode times(TickRanges times) {
        return Plans.project(rows(times), List.of(time), List.of("time"));
    }
}
