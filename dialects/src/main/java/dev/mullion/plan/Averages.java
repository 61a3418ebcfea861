package dev.mullion.plan;

import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** An average in terms of a sum and a count. */
public final class Averages {
    /** No table has more rows; one that did would give an overflow, not a wrong number. */
    private static final int COUNT_DIGITS = 15;

    private Averages() {}

    /** Whether an AVG with these arguments can only be computed so. */
    public static boolean needsParts(List<RexNode> arguments) {
        return arguments.size() > 1 || Kind.of(arguments.get(0).getType()) == Kind.INTERVAL;
    }

    /** What AVG gives for the arguments, from the SUM and the COUNT of the first. */
    public static RexNode of(List<RexNode> arguments, RexNode sum, RexNode count) {
        RelDataType addend = arguments.get(0).getType();
        RelDataType type = Aggregation.AVG.resultType(Expressions.types(arguments));
        if (Kind.of(type).isFloating()) {
            return Expressions.call(Scalar.DIVIDE, type, sum, Expressions.cast(count, Types.DOUBLE));
        }
        RexNode divisor = Expressions.cast(count, Types.decimal(COUNT_DIGITS, 0));
        if (Kind.of(type) == Kind.INTERVAL) {
            return Expressions.call(
                    Scalar.INTERVAL_SCALED, type, sum, Constant.of(BigDecimal.ONE, Types.decimal(1, 0)), divisor);
        }
        // The sum is given no more digits than it can need, since a division of 38 takes DuckDB long to plan.
        int scale = Types.scale(addend);
        RexNode total = Expressions.cast(sum, Types.decimal(Types.wholeDigits(addend) + COUNT_DIGITS + scale, scale));
        return arguments.size() > 1
                ? Expressions.call(Scalar.FITTED, type, arguments.get(1), total, divisor)
                : Expressions.call(Scalar.DIVIDE, type, total, divisor);
    }
}
