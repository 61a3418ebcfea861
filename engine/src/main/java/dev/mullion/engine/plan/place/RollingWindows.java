package dev.mullion.engine.plan.place;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.plan.cost.Estimate;
import dev.mullion.engine.plan.cost.RowEstimates;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Frame;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Kind;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;

/** Tells which windows the rolling operator can compute, and which it computes sooner than the executor. */
public final class RollingWindows {
    /** The most rows that one window's open frames may hold. */
    public static final long MAX_HELD_ROWS = 4_000_000;

    /** What the open partitions of a table's window may take of the heap. The rows of any more wait on disk. */
    public static final long OPEN_PARTITIONS_BYTES = 8 << 20;

    private static final long LEAST_WIDE_ROWS = 2_000;

    /** The executor computes a sum and a count. */
    private static final long LEAST_WIDE_ROWS_OF_AVERAGE = 500;

    /** A frame is held on the heap, at 16 bytes a row, where the executor could spill it. */
    private static final long MOST_WIDE_ROWS = 250_000;

    private RollingWindows() {}

    /** Whether every value of the type is a double or an integer of 64 bits, once a decimal point is left out. */
    public static boolean fitsWord(RelDataType type) {
        Kind kind = Kind.of(type);
        return kind.isInteger()
                || kind.isFloating()
                || (kind == Kind.DECIMAL && type.getPrecision() <= Batch.WORD_DIGITS);
    }

    public static boolean knowsFunction(WindowCall call) {
        Aggregation function = call.function();
        if (function == Aggregation.SUM || function == Aggregation.AVG) {
            return Kind.of(call.arguments().get(0).getType()).isNumber();
        }
        return function.isSpread()
                || function.use() == Aggregation.Use.MONITOR
                || Set.of(Aggregation.COUNT_ROWS, Aggregation.COUNT, Aggregation.MIN, Aggregation.MAX)
                        .contains(function);
    }

    public static boolean computes(WindowCall call) {
        return knowsFunction(call)
                && !call.distinct()
                && (call.frame().isTrailing() || call.frame().equals(Frame.cumulative()));
    }

    /** About what one open partition takes of the heap, its key aside. */
    public static long partitionBytes(WindowCall call) {
        return 250 + 16 * (call.arguments().isEmpty() ? 0 : call.frame().width().orElse(0));
    }

    /** Whether the operator computes it, and should have room for all its partitions at once. */
    public static boolean holdsEveryPartition(Windowing window) {
        WindowCall call = window.call();
        if (!computes(call)
                || call.frame().width().orElse(0) > MOST_WIDE_ROWS
                || !call.arguments().stream().allMatch(argument -> fitsWord(argument.getType()))) {
            return false;
        }
        Estimate input = RowEstimates.estimate(window.getInput());
        double partitions = call.partition().stream()
                .mapToDouble(column -> input.columns().get(column).most())
                .reduce(1, (first, second) -> first * second);
        return partitions * (double) partitionBytes(call) <= OPEN_PARTITIONS_BYTES;
    }

    public static boolean isOnlyOurs(WindowCall call) {
        return call.function().isExponential() || call.function().isSpread();
    }

    /** A row costs the executor more the wider its frame is, and the operator the same, after a sort and a trip out of the executor. */
    public static boolean isSooner(WindowCall call) {
        long width = call.frame().width().orElse(0);
        return width >= (call.function() == Aggregation.AVG ? LEAST_WIDE_ROWS_OF_AVERAGE : LEAST_WIDE_ROWS)
                && width <= MOST_WIDE_ROWS
                && call.function() != Aggregation.COUNT_ROWS
                && fitsWord(call.arguments().get(0).getType());
    }
}
