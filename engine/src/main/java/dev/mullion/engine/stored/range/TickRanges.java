package dev.mullion.engine.stored.range;

import com.google.common.collect.Lists;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * A set of {@link Ticks}.
 *
 * @param spans in order, none empty, and no two touching
 */
public record TickRanges(List<Span> spans) {
    public static final TickRanges NONE = new TickRanges(List.of());
    public static final TickRanges ALL = of(Ticks.NULL, Ticks.END);
    public static final TickRanges NULLS = of(Ticks.NULL, Ticks.MINUS_INFINITY);

    /** From one tick up to, and without, another. */
    public record Span(long from, long to) {}

    public TickRanges {
        spans = spans(set(spans));
    }

    public static TickRanges of(long from, long to) {
        return new TickRanges(List.of(new Span(from, to)));
    }

    /** The tick and all after it. */
    public static TickRanges from(long tick) {
        return of(tick, Ticks.END);
    }

    /** All times before the tick; not NULL. */
    public static TickRanges before(long tick) {
        return of(Ticks.MINUS_INFINITY, tick);
    }

    public boolean isEmpty() {
        return spans.isEmpty();
    }

    public TickRanges union(TickRanges other) {
        return new TickRanges(Each.concat(spans, other.spans));
    }

    public TickRanges minus(TickRanges other) {
        RangeSet<Long> rest = set(spans);
        rest.removeAll(set(other.spans));
        return new TickRanges(spans(rest));
    }

    public TickRanges intersect(TickRanges other) {
        return minus(other.complement());
    }

    public TickRanges complement() {
        return ALL.minus(this);
    }

    public boolean contains(long tick) {
        int found = Collections.binarySearch(spans, new Span(tick, tick), Comparator.comparingLong(Span::from));
        return found >= 0 || (found < -1 && tick < spans.get(-found - 2).to());
    }

    public boolean covers(TickRanges other) {
        return other.minus(this).isEmpty();
    }

    /** The same ticks, in sets of at most so many spans. */
    public List<TickRanges> batches(int most) {
        return Each.map(Lists.partition(spans, most), TickRanges::new);
    }

    /** The least superset that has at most so many spans. */
    public TickRanges widenedTo(int most) {
        Stream<Span> narrowestGaps = IntStream.range(1, spans.size())
                .mapToObj(index ->
                        new Span(spans.get(index - 1).to(), spans.get(index).from()))
                .sorted(Comparator.comparingDouble(gap -> (double) gap.to() - gap.from()))
                .limit(Math.max(0, spans.size() - most));
        return union(new TickRanges(narrowestGaps.toList()));
    }

    /** The test that a time lies in the set, as plain comparisons that an index can serve. */
    public RexNode condition(RexNode time) {
        if (equals(ALL)) {
            return Constant.of(true);
        }
        List<RexNode> choices = new ArrayList<>();
        for (Span span : minus(NULLS).spans) {
            List<RexNode> bounds = new ArrayList<>();
            if (span.from() > Ticks.MINUS_INFINITY) {
                bounds.add(Expressions.test(Form.GREATER_OR_EQUAL, time, constant(span.from(), time.getType())));
            }
            if (span.to() < Ticks.END) {
                bounds.add(Expressions.test(Form.LESS, time, constant(span.to(), time.getType())));
            }
            choices.add(bounds.isEmpty() ? Expressions.test(Form.IS_NOT_NULL, time) : Expressions.and(bounds));
        }
        if (contains(Ticks.NULL)) {
            choices.add(Expressions.test(Form.IS_NULL, time));
        }
        return Expressions.or(choices);
    }

    /** The same test in SQL, of a BIGINT column that holds ticks. */
    public String sql(String column) {
        if (spans.size() < 2) {
            return spans.isEmpty() ? "FALSE" : sql(column, spans);
        }
        // Only a plain range lets DuckDB skip blocks.
        return "(" + widenedTo(1).sql(column) + " AND " + sql(column, spans) + ")";
    }

    /** A search tree, so that thousands of spans cost a row few comparisons, and nest only a few levels deep. */
    private static String sql(String column, List<Span> spans) {
        if (spans.size() == 1) {
            return "(" + column + " BETWEEN " + spans.get(0).from() + " AND "
                    + (spans.get(0).to() - 1) + ")";
        }
        int middle = spans.size() / 2;
        return "(CASE WHEN " + column + " < " + spans.get(middle).from() + " THEN "
                + sql(column, spans.subList(0, middle)) + " ELSE " + sql(column, spans.subList(middle, spans.size()))
                + " END)";
    }

    private static RexNode constant(long tick, RelDataType type) {
        return Constant.of(Ticks.value(tick, Kind.of(type)), type);
    }

    private static RangeSet<Long> set(List<Span> spans) {
        return TreeRangeSet.create(spans.stream()
                .filter(span -> span.from() < span.to())
                .map(span -> Range.closedOpen(span.from(), span.to()))
                .toList());
    }

    private static List<Span> spans(RangeSet<Long> set) {
        return Each.map(set.asRanges(), range -> new Span(range.lowerEndpoint(), range.upperEndpoint()));
    }
}
