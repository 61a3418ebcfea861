package dev.mullion.plan;

import com.google.common.math.LongMath;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/**
 * The scales of computed decimals, and what their types prove. Where they prove too little a scale is a guess: a value that it cannot hold is an
 * overflow, after which the statement is bound anew. No digit of a value depends on a guess.
 */
public final class Digits {
    /** The least that a quotient or an average keeps. */
    public static final int SIGNIFICANT = 12;

    /** Those that are never rounded away without an error, from a value that could be exact. */
    public static final int TRUSTED = 30;

    public static final int QUOTIENT_SCALE = 20;
    private static final int AVERAGE_SCALE = 16;

    /** The digits of the most rows that one average is taken to have. */
    private static final int COUNT_DIGITS = 10;

    /** The digits that a sum is taken never to gain. */
    private static final int SUM_DIGITS = 15;

    private Digits() {}

    /** The scale of a type of 38 digits may be a guess itself, so it has no say. */
    public static int quotientScale(List<RelDataType> operands) {
        return operands.stream()
                .filter(type -> type.getPrecision() < Types.MAX_PRECISION)
                .mapToInt(Types::scale)
                .reduce(QUOTIENT_SCALE, Math::max);
    }

    public static int averageScale(RelDataType value) {
        return Types.scale(value) + COUNT_DIGITS <= AVERAGE_SCALE ? AVERAGE_SCALE : quotientScale(List.of(value));
    }

    /** The least magnitude that has enough digits at the type's scale. */
    public static BigDecimal least(RelDataType type) {
        return BigDecimal.ONE.movePointLeft(type.getScale() - SIGNIFICANT + 1);
    }

    /** Whether a call may be rounded to too few digits. */
    public static boolean mayFade(Scalar function, RelDataType result, List<RelDataType> operands) {
        if (Kind.of(result) != Kind.DECIMAL || (function != Scalar.TIMES && function != Scalar.DIVIDE)) {
            return false;
        }
        int first = Types.scale(operands.get(0));
        return function == Scalar.TIMES
                ? first + Types.scale(operands.get(1)) > result.getScale()
                : first + Types.wholeDigits(operands.get(1)) + SIGNIFICANT - 1 > result.getScale();
    }

    /** The same for an aggregate of at most so many rows. */
    public static boolean mayFade(Aggregation function, List<RexNode> arguments, OptionalLong rows) {
        RelDataType value = function == Aggregation.AVG ? arguments.get(0).getType() : Types.DOUBLE;
        return Kind.of(value).isExactNumber()
                && (rows.isEmpty()
                        || Types.scale(value)
                                        + LongMath.log10(Math.max(1, rows.getAsLong()), RoundingMode.CEILING)
                                        + SIGNIFICANT
                                        - 1
                                > averageScale(value));
    }

    /** Whether an average that is not 0 may be rounded to that, so that only its sum can tell. */
    public static boolean mayVanish(RelDataType value) {
        return Types.scale(value) + COUNT_DIGITS > averageScale(value);
    }

    /** Whether a value of the type may be too large for its scale, and fit a lesser one. */
    public static boolean mayOverflow(RelDataType type) {
        return Types.scale(type) > 0 && type.getPrecision() == Types.MAX_PRECISION;
    }

    /** The same for a sum of such values. */
    public static boolean sumMayOverflow(RelDataType type) {
        return Types.scale(type) > 0 && type.getPrecision() + SUM_DIGITS > Types.MAX_PRECISION;
    }

    /** Whether bringing two exact numbers to one scale may pass 38 digits. */
    public static boolean mayClash(RelDataType left, RelDataType right) {
        return Math.max(Types.wholeDigits(left), Types.wholeDigits(right))
                        + Math.max(Types.scale(left), Types.scale(right))
                > Types.MAX_PRECISION;
    }

    /** Whether an overflow in the plan may be for want of another scale. */
    public static boolean areGuessed(RelNode plan) {
        return Plans.has(plan, Digits::guesses);
    }

    private static boolean guesses(RelNode operator) {
        if (operator instanceof Grouping grouping) {
            return grouping.calls().stream()
                    .anyMatch(call -> guesses(call.function(), call.arguments(), OptionalLong.empty()));
        }
        if (operator instanceof Windowing window) {
            return guesses(
                    window.call().function(),
                    window.call().arguments(),
                    window.call().frame().width());
        }
        return Plans.parts(operator).anyMatch(Digits::guesses);
    }

    private static boolean guesses(Aggregation function, List<RexNode> arguments, OptionalLong rows) {
        return mayFade(function, arguments, rows)
                || ((function == Aggregation.SUM || function == Aggregation.AVG)
                        && sumMayOverflow(arguments.get(0).getType()));
    }

    private static boolean guesses(RexNode node) {
        List<RelDataType> operands = Each.map(Expressions.operands(node), RexNode::getType);
        Optional<Scalar> function = Expressions.scalar(node);
        if (function.isPresent()) {
            return function.get() == Scalar.FITTED
                    || function.get() == Scalar.UNROUNDED
                    || (function.get() == Scalar.MOD
                            && Kind.of(node.getType()) == Kind.DECIMAL
                            && mayClash(operands.get(0), operands.get(1)))
                    || mayOverflow(node.getType())
                    || mayFade(function.get(), node.getType(), operands);
        }
        return Expressions.form(node)
                        .filter(form -> form == Form.NOT_DISTINCT
                                || form == Form.IN
                                || form.comparison().isPresent())
                        .isPresent()
                && Kind.of(operands.get(0)) == Kind.DECIMAL
                && operands.stream().skip(1).anyMatch(other -> mayClash(operands.get(0), other));
    }
}
