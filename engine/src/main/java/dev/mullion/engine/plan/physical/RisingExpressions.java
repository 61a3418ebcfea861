package dev.mullion.engine.plan.physical;

import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Tells the expressions that are greater in each row than in the one before. An overflow is an error, so it breaks no order. */
final class RisingExpressions {
    private static final Set<Scalar> ADDITIONS = Set.of(Scalar.PLUS, Scalar.ADD_DAYS, Scalar.ADD_MICROS);

    private RisingExpressions() {}

    static boolean is(RexNode value, ImmutableBitSet risingColumns) {
        if (value instanceof RexInputRef column) {
            return risingColumns.get(column.getIndex());
        }
        List<RexNode> operands = Expressions.operands(value);
        List<RexNode> varying = Each.filter(operands, each -> !Constant.is(each));
        boolean anyNull =
                operands.stream().anyMatch(each -> Constant.is(each) && isNullOrInfinite(Constant.value(each)));
        if (varying.size() != 1 || anyNull || !is(varying.get(0), risingColumns) || !keepsApart(value, operands)) {
            return false;
        }
        if (Expressions.is(value, Form.CAST)) {
            return Kind.of(value.getType()).isExactNumber()
                    || Kind.of(varying.get(0).getType()) == Kind.DATE;
        }
        boolean first = operands.get(0).equals(varying.get(0));
        return Expressions.scalar(value)
                .filter(function -> ADDITIONS.contains(function)
                        || (function == Scalar.MINUS && first)
                        || (function == Scalar.ADD_MONTHS && !first)
                        || (function == Scalar.TIMES && isPositive(operands.get(first ? 1 : 0))))
                .isPresent();
    }

    /** Rounding makes neighbours equal, and a time of day wraps around. */
    private static boolean keepsApart(RexNode value, List<RexNode> operands) {
        Kind kind = Kind.of(value.getType());
        if (!kind.isExactNumber()) {
            return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
        }
        IntStream scales = operands.stream().mapToInt(each -> Types.scale(each.getType()));
        int needed = Expressions.is(value, Scalar.TIMES)
                ? scales.sum()
                : scales.max().orElse(0);
        return Types.scale(value.getType()) >= needed;
    }

    private static boolean isNullOrInfinite(@Nullable Object constant) {
        return constant == null || Values.isInfinite(constant);
    }

    private static boolean isPositive(RexNode constant) {
        return Constant.value(constant) instanceof Number number && number.doubleValue() > 0;
    }
}
