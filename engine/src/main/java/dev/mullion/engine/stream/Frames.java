package dev.mullion.engine.stream;

import dev.mullion.dialects.plan.Aggregation;
import dev.mullion.dialects.plan.Constant;
import dev.mullion.dialects.plan.Frame;
import dev.mullion.dialects.plan.WindowCall;
import dev.mullion.dialects.type.Kind;
import dev.mullion.dialects.type.Types;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;

/** Chooses the state that computes a window's aggregate. */
final class Frames {
    private Frames() {}

    static boolean knows(WindowCall call) {
        Aggregation function = call.function();
        if (function == Aggregation.SUM || function == Aggregation.AVG) {
            return Kind.of(call.arguments().get(0).getType()).isNumber();
        }
        return function.isSpread()
                || function.use() == Aggregation.Use.MONITOR
                || Set.of(Aggregation.COUNT_ROWS, Aggregation.COUNT, Aggregation.MIN, Aggregation.MAX)
                        .contains(function);
    }

    static boolean computes(WindowCall call) {
        return knows(call)
                && !call.distinct()
                && (call.frame().isTrailing() || call.frame().equals(Frame.cumulative()));
    }

    /** Makes an empty state for each partition of a call that {@link #computes} holds for. */
    static Supplier<FrameState> of(WindowCall call) {
        Aggregation function = call.function();
        long width = call.frame().width().orElse(FrameState.ALL_ROWS);
        if (function == Aggregation.COUNT_ROWS) {
            return () -> (position, _rows, _row, results) -> results.setLong(0, Math.min(position + 1, width));
        }
        int column = ((RexInputRef) call.arguments().get(0)).getIndex();
        RelDataType argument = call.arguments().get(0).getType();
        RelDataType type = call.type();
        if (function.isExponential()) {
            double alpha = (Double)
                    Objects.requireNonNull(Constant.value(call.arguments().get(1)));
            return () -> new Exponential(function, column, alpha);
        }
        if (function.isSpread()) {
            return () -> new Spread(function, column, width);
        }
        if (function == Aggregation.MIN || function == Aggregation.MAX) {
            return () -> Extreme.of(function == Aggregation.MAX, column, argument, width);
        }
        if (function == Aggregation.RANGE) {
            return () -> new Span(
                    Extreme.of(true, column, argument, width), Extreme.of(false, column, argument, width), type);
        }
        if (function == Aggregation.COUNT
                || (Words.holdsExactly(argument) && call.arguments().size() == 1)) {
            return () -> new WholeTotal(function, column, Types.scale(argument), width, type);
        }
        return Kind.of(argument).isExactNumber()
                ? () -> new DecimalTotal(call, column, width)
                : () -> new FloatingTotal(function, column, width);
    }
}
