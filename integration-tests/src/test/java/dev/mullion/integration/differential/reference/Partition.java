package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Expression;
import dev.mullion.integration.differential.model.Frame;
import dev.mullion.integration.differential.model.Frame.Bound;
import dev.mullion.integration.differential.model.Frame.Side;
import dev.mullion.integration.differential.model.Key;
import dev.mullion.integration.differential.model.Measure;
import dev.mullion.integration.differential.model.Relation;
import dev.mullion.integration.differential.model.Span;
import dev.mullion.integration.differential.model.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A window function over one sorted partition. Each frame is found by asking of every row whether it belongs. */
final class Partition {
    private static final Frame THROUGH_PEERS = new Frame(
            Frame.Unit.RANGE,
            Bound.of(Side.UNBOUNDED_PRECEDING),
            Bound.of(Side.CURRENT_ROW),
            Frame.Exclusion.NO_OTHERS);

    private final List<Row> rows;
    private final Relation.Windowed window;
    private final Scalars scalars;

    /** For each row, how many groups of peers come before its own. */
    private final int[] groups;

    Partition(List<Row> sorted, Relation.Windowed window, Scalars scalars) {
        this.rows = sorted;
        this.window = window;
        this.scalars = scalars;
        this.groups = new int[sorted.size()];
        for (int place = 1; place < groups.length; place++) {
            boolean tied = Order.by(window.order()).compare(sorted.get(place - 1), sorted.get(place)) == 0;
            groups[place] = groups[place - 1] + (tied ? 0 : 1);
        }
    }

    Object valueAt(int place) {
        Measure measure = window.measure();
        // An engine may compute an argument for a row that no frame holds.
        measure.arguments().forEach(argument -> scalars.value(argument, rows.get(place)));
        measure.filter().ifPresent(filter -> scalars.value(filter, rows.get(place)));
        if (place == 0 && (measure.name() == Measure.Name.SUM || measure.name() == Measure.Name.AVG)) {
            // It may also add up runs of rows that are no frame, and such a sum may pass 38 digits.
            Aggregates.over(rows, measure, scalars);
        }
        long before =
                IntStream.of(groups).filter(group -> group < groups[place]).count();
        long through =
                IntStream.of(groups).filter(group -> group <= groups[place]).count();
        return switch (measure.name()) {
            case ROW_NUMBER -> BigDecimal.valueOf(place + 1L);
            case RANK -> BigDecimal.valueOf(before + 1);
            case DENSE_RANK -> BigDecimal.valueOf(groups[place] + 1L);
            case PERCENT_RANK -> new Estimate(before == 0 ? 0 : (double) before / (rows.size() - 1), 0);
            case CUME_DIST -> new Estimate((double) through / rows.size(), 0);
            case NTILE -> BigDecimal.valueOf(tile(place, constant(0)));
            case LAG -> neighbour(place, reversed(rows.subList(0, place)));
            case LEAD -> neighbour(place, rows.subList(place + 1, rows.size()));
            case FIRST_VALUE -> nth(frame(place), 1, null);
            case LAST_VALUE -> nth(reversed(frame(place)), 1, null);
            case NTH_VALUE -> nth(frame(place), constant(1), null);
            case COUNT_ROWS,
                    COUNT,
                    SUM,
                    AVG,
                    MIN,
                    MAX,
                    BOOL_AND,
                    BOOL_OR,
                    VAR_POP,
                    VAR_SAMP,
                    STDDEV_POP,
                    STDDEV_SAMP,
                    MEDIAN,
                    STRING_AGG,
                    RANGE,
                    EWMA,
                    EWMVAR -> Aggregates.over(frame(place), measure, scalars);
        };
    }

    private int tile(int place, int tiles) {
        int end = 0;
        for (int tile = 1; ; tile++) {
            end += rows.size() / tiles + (tile <= rows.size() % tiles ? 1 : 0);
            if (place < end) {
                return tile;
            }
        }
    }

    private Object neighbour(int place, List<Row> nearestFirst) {
        List<Expression> arguments = window.measure().arguments();
        Type type = window.measure().type();
        int distance = arguments.size() > 1 ? constant(1) : 1;
        Object own = scalars.noted(Conversions.widen(scalars.value(arguments.get(0), rows.get(place)), type));
        Object otherwise = arguments.size() > 2
                ? scalars.noted(Conversions.widen(scalars.value(arguments.get(2), rows.get(place)), type))
                : null;
        return distance == 0 ? own : Conversions.widen(nth(nearestFirst, distance, otherwise), type);
    }

    private Object nth(List<Row> candidates, int wanted, Object otherwise) {
        boolean skips = window.measure().ignoreNulls();
        int seen = 0;
        for (Row row : candidates) {
            Object value = scalars.value(window.measure().arguments().get(0), row);
            seen += skips && value == null ? 0 : 1;
            if (seen == wanted) {
                return value;
            }
            if (skips && value instanceof Fault) {
                return Fault.AVOIDABLE;
            }
        }
        return otherwise;
    }

    private List<Row> frame(int place) {
        Frame frame = window.frame().orElse(THROUGH_PEERS);
        List<Row> members = new ArrayList<>();
        for (int other = 0; other < rows.size(); other++) {
            boolean peer = groups[other] == groups[place];
            boolean excluded = switch (frame.exclusion()) {
                case NO_OTHERS -> false;
                case CURRENT_ROW -> other == place;
                case GROUP -> peer;
                case TIES -> peer && other != place;
            };
            int fromStart = against(frame.unit(), frame.start(), place, other);
            int fromEnd = against(frame.unit(), frame.end(), place, other);
            if (!excluded && fromStart >= 0 && fromEnd <= 0) {
                members.add(rows.get(other));
            }
        }
        return members;
    }

    /** Whether the other row lies before, at or after a bound of the frame of the row at a place. */
    private int against(Frame.Unit unit, Bound bound, int place, int other) {
        if (bound.side() == Side.UNBOUNDED_PRECEDING || bound.side() == Side.UNBOUNDED_FOLLOWING) {
            return bound.side() == Side.UNBOUNDED_PRECEDING ? 1 : -1;
        }
        int direction = bound.side().compareTo(Side.CURRENT_ROW);
        if (unit == Frame.Unit.RANGE && direction != 0) {
            Key key = window.order().get(0);
            Object edge =
                    moved(rows.get(place).get(key.column()), bound.offset(), key.descending() ? -direction : direction);
            scalars.noteTogether(Arrays.asList(edge, rows.get(other).get(key.column())));
            return Order.compare(rows.get(other).get(key.column()), edge, key);
        }
        long offset = direction == 0 ? 0 : direction * ((BigDecimal) bound.offset()).longValueExact();
        return unit == Frame.Unit.ROWS
                ? Long.compare(other, place + offset)
                : Long.compare(groups[other], groups[place] + offset);
    }

    private static Object moved(Object value, Object offset, int sign) {
        if (value == null) {
            return null;
        }
        if (offset instanceof Span span) {
            return Times.moved(value, span, sign);
        }
        BigDecimal distance = ((BigDecimal) offset).multiply(BigDecimal.valueOf(sign));
        return value instanceof Double number
                ? (Object) (number + distance.doubleValue())
                : ((BigDecimal) value).add(distance);
    }

    private int constant(int place) {
        return ((BigDecimal) scalars.value(window.measure().arguments().get(place), Row.EMPTY)).intValueExact();
    }

    private static List<Row> reversed(List<Row> rows) {
        List<Row> copy = new ArrayList<>(rows);
        Collections.reverse(copy);
        return copy;
    }
}
