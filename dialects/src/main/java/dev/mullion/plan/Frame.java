package dev.mullion.plan;

import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The rows of its partition that a window function sees. Binding fills in the default, so there always is one. */
public record Frame(Unit unit, Bound start, Bound end, Exclusion exclusion) {
    /** The frame of a window with no ORDER BY, and of the functions that ignore theirs. */
    public static final Frame PARTITION = new Frame(Unit.ROWS, Bound.FIRST, Bound.LAST, Exclusion.NONE);

    /** The frame of a window with ORDER BY and no frame clause. */
    public static final Frame THROUGH_PEERS = new Frame(Unit.RANGE, Bound.FIRST, Bound.CURRENT, Exclusion.NONE);

    /** What offsets count. RANGE with an offset needs exactly one sort key. */
    public enum Unit {
        ROWS,
        RANGE,
        GROUPS
    }

    /** The EXCLUDE clause. */
    public enum Exclusion {
        NONE,
        CURRENT_ROW,
        GROUP,
        TIES
    }

    /** Where a bound lies, in order. */
    public enum Side {
        UNBOUNDED_PRECEDING,
        PRECEDING,
        CURRENT_ROW,
        FOLLOWING,
        UNBOUNDED_FOLLOWING
    }

    /**
     * One end of a frame. Neither number is negative.
     *
     * @param amount rows or groups; for RANGE, a distance in a numeric key with no more decimals than the key has, or
     *     microseconds in a TIMESTAMP or INSTANT key
     * @param months for RANGE over a TIMESTAMP key, calendar months, applied before the microseconds
     * @param column the input column that holds each row's own amount, which is never NULL, in place of the constant
     */
    public record Bound(Side side, BigDecimal amount, int months, OptionalInt column) {
        public static final Bound FIRST = new Bound(Side.UNBOUNDED_PRECEDING, BigDecimal.ZERO, 0);
        public static final Bound CURRENT = new Bound(Side.CURRENT_ROW, BigDecimal.ZERO, 0);
        public static final Bound LAST = new Bound(Side.UNBOUNDED_FOLLOWING, BigDecimal.ZERO, 0);

        public Bound(Side side, BigDecimal amount, int months) {
            this(side, amount, months, OptionalInt.empty());
        }

        Bound mirrored() {
            return new Bound(
                    Lists.reverse(List.of(Side.values()))
                            .get(List.of(Side.values()).indexOf(side)),
                    amount,
                    months,
                    column);
        }

        Bound renumber(IntUnaryOperator index) {
            return new Bound(side, amount, months, column.stream().map(index).findAny());
        }

        /** A rollup stores a digest of this text. */
        @Override
        public String toString() {
            return "Bound[side=" + side + ", amount=" + (column.isPresent() ? "$" + column.getAsInt() : amount)
                    + ", months=" + months + "]";
        }

        public boolean hasOffset() {
            return side == Side.PRECEDING || side == Side.FOLLOWING;
        }
    }

    /** The current row and the given number before it. */
    public static Frame trailing(long preceding) {
        Bound start = new Bound(Side.PRECEDING, BigDecimal.valueOf(preceding), 0);
        return new Frame(Unit.ROWS, start, Bound.CURRENT, Exclusion.NONE);
    }

    /** Every row up to the current one, without its later peers. */
    public static Frame cumulative() {
        return new Frame(Unit.ROWS, Bound.FIRST, Bound.CURRENT, Exclusion.NONE);
    }

    /** Whether it is the current row and a fixed number of rows before it. */
    public boolean isTrailing() {
        return width().isPresent() && end.side() == Side.CURRENT_ROW && exclusion == Exclusion.NONE;
    }

    /** Whether its constant offsets leave it no row at all, as in {@code 1 PRECEDING AND 3 PRECEDING}. */
    public boolean endsBeforeItBegins() {
        int order = start.amount().compareTo(end.amount());
        return start.side() == end.side() && (start.side() == Side.PRECEDING ? order < 0 : order > 0);
    }

    /** Whether its bounds lie both before, or both after, the current row. */
    public boolean liesToOneSide() {
        return start.side() == Side.FOLLOWING || end.side() == Side.PRECEDING;
    }

    public boolean hasOffset() {
        return start.hasOffset() || end.hasOffset();
    }

    /** The input columns that hold its offsets. */
    public List<Integer> inputs() {
        return IntStream.concat(start.column().stream(), end.column().stream())
                .boxed()
                .toList();
    }

    /** The same rows under the opposite order. */
    public Frame mirrored() {
        return new Frame(unit, end.mirrored(), start.mirrored(), exclusion);
    }

    public Frame renumber(IntUnaryOperator index) {
        return new Frame(unit, start.renumber(index), end.renumber(index), exclusion);
    }

    /** Whether rows leave the frame as it moves, so that a running total cannot simply be carried on. */
    public boolean slides() {
        return start.side() != Side.UNBOUNDED_PRECEDING || exclusion != Exclusion.NONE;
    }

    /** The most rows the frame can hold, where the frame alone tells. */
    public OptionalLong width() {
        if (unit != Unit.ROWS || start.equals(Bound.FIRST) || end.equals(Bound.LAST) || !inputs().isEmpty()) {
            return OptionalLong.empty();
        }
        BigDecimal rows = position(end).subtract(position(start)).add(BigDecimal.ONE);
        return OptionalLong.of(rows.max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue());
    }

    /** The frame clause, with its offsets written by the given function. */
    public String text(Function<Bound, String> offset) {
        Function<Bound, String> side =
                bound -> (bound.hasOffset() ? offset.apply(bound) + " " : "") + words(bound.side());
        String clause = unit + " BETWEEN " + side.apply(start) + " AND " + side.apply(end);
        return exclusion == Exclusion.NONE ? clause : clause + " EXCLUDE " + words(exclusion);
    }

    private static String words(Enum<?> constant) {
        return constant.name().replace('_', ' ');
    }

    private static BigDecimal position(Bound bound) {
        return bound.side() == Side.PRECEDING ? bound.amount().negate() : bound.amount();
    }
}
