package dev.mullion.engine.run.window;

import dev.mullion.engine.plan.place.RollingWindows;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;

/** Chooses the state that computes a window's aggregate. */
final class FrameStates {
    private FrameStates() {}

    /** Makes an empty state for each partition of a call that the rolling operator was given. */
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
            return () -> new ExponentialFrame(function, column, alpha);
        }
        if (function.isSpread()) {
            return () -> new VarianceFrame(function, column, width);
        }
        if (function == Aggregation.MIN || function == Aggregation.MAX) {
            return () -> ExtremeFrame.of(function == Aggregation.MAX, column, argument, width);
        }
        if (function == Aggregation.RANGE) {
            return () -> new RangeFrame(
                    ExtremeFrame.of(true, column, argument, width),
                    ExtremeFrame.of(false, column, argument, width),
                    type);
        }
        if (function == Aggregation.COUNT
                || (RollingWindows.fitsWord(argument)
                        && Kind.of(argument).isExactNumber()
                        && call.arguments().size() == 1)) {
            return () -> new WholeTotal(function, column, Types.scale(argument), width, type);
        }
        return Kind.of(argument).isExactNumber()
                ? () -> new DecimalTotal(call, column, width)
                : () -> new FloatingTotal(function, column, width);
    }
}
