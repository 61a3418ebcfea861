package dev.mullion.engine.stored.rollup.shape;

import dev.mullion.engine.stored.range.TickRanges;
import dev.mullion.engine.stored.range.Ticks;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** Reads a condition on a time column as the ticks that it lets through. */
final class TimeBounds {
    private TimeBounds() {}

    /** Empty unless the condition compares the time with a finite constant, or tests it for NULL. */
    static Optional<TickRanges> of(RexNode condition, RexNode time) {
        Optional<Form> form = Expressions.form(condition);
        List<RexNode> operands = Expressions.operands(condition);
        if (form.equals(Optional.of(Form.IS_NOT_NULL)) && operands.get(0).equals(time)) {
            return Optional.of(TickRanges.NULLS.complement());
        }
        if (form.equals(Optional.of(Form.IS_NULL)) && operands.get(0).equals(time)) {
            return Optional.of(TickRanges.NULLS);
        }
        if (form.flatMap(Form::comparison).isEmpty()) {
            return Optional.empty();
        }
        return compared(form.get(), operands.get(0), operands.get(1), time)
                .or(() -> compared(form.get().mirrored(), operands.get(1), operands.get(0), time));
    }

    private static Optional<TickRanges> compared(Form form, RexNode left, RexNode right, RexNode time) {
        if (!hasTicksOf(left, time) || !Constant.is(right) || !Ticks.isFinite(Ticks.of(Constant.value(right)))) {
            return Optional.empty();
        }
        long tick = Ticks.of(Constant.value(right));
        TickRanges equal = TickRanges.of(tick, tick + 1);
        return Optional.ofNullable(Map.of(
                        Form.EQUALS, equal,
                        Form.LESS, TickRanges.before(tick),
                        Form.LESS_OR_EQUAL, TickRanges.before(tick + 1),
                        Form.GREATER, TickRanges.from(tick + 1),
                        Form.GREATER_OR_EQUAL, TickRanges.from(tick))
                .get(form));
    }

    /** A date widened to a timestamp, and a timestamp read in UTC, are the same count as before. */
    private static boolean hasTicksOf(RexNode value, RexNode time) {
        List<RexNode> operands = Expressions.operands(value);
        boolean widened = Expressions.is(value, Form.CAST)
                && Kind.of(value.getType()) == Kind.TIMESTAMP
                && Kind.of(operands.get(0).getType()) == Kind.DATE;
        boolean inUtc =
                Expressions.is(value, Scalar.TO_INSTANT) && operands.get(1).equals(Constant.of("UTC"));
        return value.equals(time) || ((widened || inUtc) && hasTicksOf(operands.get(0), time));
    }
}
