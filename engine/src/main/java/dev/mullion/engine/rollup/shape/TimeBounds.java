package dev.mullion.engine.rollup.shape;

import dev.mullion.dialects.plan.Constant;
import dev.mullion.dialects.plan.Expressions;
import dev.mullion.dialects.plan.Form;
import dev.mullion.dialects.plan.Scalar;
import dev.mullion.dialects.type.Kind;
import dev.mullion.engine.range.Ranges;
import dev.mullion.engine.range.Ticks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rex.RexNode;

/** Reads a condition on a time column as the ticks that it lets through. */
final class TimeBounds {
    private TimeBounds() {}

    /** Empty unless the condition compares the time with a finite constant, or tests it for NULL. */
    static Optional<Ranges> of(RexNode condition, RexNode time) {
        Optional<Form> form = Expressions.form(condition);
        List<RexNode> operands = Expressions.operands(condition);
        if (form.equals(Optional.of(Form.IS_NOT_NULL)) && operands.get(0).equals(time)) {
            return Optional.of(Ranges.NULLS.complement());
        }
        if (form.equals(Optional.of(Form.IS_NULL)) && operands.get(0).equals(time)) {
            return Optional.of(Ranges.NULLS);
        }
        if (form.flatMap(Form::comparison).isEmpty()) {
            return Optional.empty();
        }
        return compared(form.get(), operands.get(0), operands.get(1), time)
                .or(() -> compared(form.get().mirrored(), operands.get(1), operands.get(0), time));
    }

    private static Optional<Ranges> compared(Form form, RexNode left, RexNode right, RexNode time) {
        if (!hasTicksOf(left, time) || !Constant.is(right) || !Ticks.isFinite(Ticks.of(Constant.value(right)))) {
            return Optional.empty();
        }
        long tick = Ticks.of(Constant.value(right));
        Ranges equal = Ranges.of(tick, tick + 1);
        return Optional.ofNullable(Map.of(
                        Form.EQUALS, equal,
                        Form.LESS, Ranges.before(tick),
                        Form.LESS_OR_EQUAL, Ranges.before(tick + 1),
                        Form.GREATER, Ranges.from(tick + 1),
                        Form.GREATER_OR_EQUAL, Ranges.from(tick))
                .get(form));
    }

    /** A date widened to a timestamp, and a timestamp read in UTC, are the same count as before. */
    private static boolean hasTicksOf(RexNode value, RexNode time) {
        List<RexNode> operands = Expressions.operands(value);
        boolean widened = Expressions.is(value, Form.CAST)
                && Kind.of(value.getType()) == Kind.TIMESTAMP
                && Kind.of(operands.get(0).getType()) == Kind.DATE;
        boolean inUtc = Expressions.scalar(value).equals(Optional.of(Scalar.TO_INSTANT))
                && operands.get(1).equals(Constant.of("UTC"));
        return value.equals(time) || ((widened || inUtc) && hasTicksOf(operands.get(0), time));
    }
}
