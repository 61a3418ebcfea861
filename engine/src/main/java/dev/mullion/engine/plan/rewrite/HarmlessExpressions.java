package dev.mullion.engine.plan.rewrite;

import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Slot;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/**
 * Tells which expressions may be computed on rows that a join or a filter would have dropped first. A query often
 * counts on that order to keep a zero from a division, or stray text from a cast. Only an overflow is left to chance,
 * which the answers' rules allow in a dropped row.
 */
final class HarmlessExpressions {

    private HarmlessExpressions() {}

    static boolean is(RexNode expression) {
        return Expressions.parts(expression).stream().allMatch(HarmlessExpressions::isItself);
    }

    private static boolean isItself(RexNode part) {
        if (Expressions.is(part, Form.CAST)) {
            return widens(Expressions.operands(part).get(0).getType(), part.getType());
        }
        return part instanceof RexInputRef
                || Slot.isFixed(part)
                || Expressions.form(part).isPresent()
                || Expressions.scalar(part)
                        .filter(HarmlessExpressions::cannotFail)
                        .isPresent();
    }

    private static boolean cannotFail(Scalar function) {
        return switch (function) {
            case PLUS, MINUS, TIMES, NEGATE, ABS, CONCAT, LENGTH, UPPER, LOWER, LIKE -> true;
            case YEAR, QUARTER, MONTH, DAY, HOUR, DATE_TRUNC, BUCKET, TO_LOCAL -> true;
            default -> false;
        };
    }

    private static boolean widens(RelDataType from, RelDataType to) {
        Kind source = Kind.of(from);
        Kind target = Kind.of(to);
        if (source.isExactNumber() && target.isExactNumber()) {
            return target == Kind.DECIMAL
                    ? Types.wholeDigits(to) >= Types.wholeDigits(from)
                    : source == Kind.INTEGER || source == target;
        }
        return source == target
                || (source.isNumber() && target == Kind.DOUBLE)
                || (source == Kind.DATE && target == Kind.TIMESTAMP)
                || (source == Kind.TIMESTAMP && target == Kind.DATE);
    }
}
