package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.OuterValue;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;

/** Reads the constants that shape a plan, such as a limit or a frame's offset. Any of them may be a parameter. */
record PlanConstants(Binding binding) {
    private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

    /** Whether the operand takes its type from its place. */
    static boolean isUntyped(Operand operand) {
        return operand instanceof Operand.Null
                || Operand.literalText(operand).isPresent()
                || (operand instanceof Operand.Parameter parameter && parameter.value() == null);
    }

    /** A whole number that is at least so much; one past the range of a long counts as the greatest long. */
    long whole(Operand operand, long least, String what) {
        BigDecimal number = number(operand, Types.BIGINT, what);
        if (number.stripTrailingZeros().scale() > 0 || number.compareTo(BigDecimal.valueOf(least)) < 0) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    what + " must be a whole number of at least " + least + ", not " + number.toPlainString());
        }
        return number.min(MAX_LONG).longValueExact();
    }

    /** A number with all its digits. A parameter is described as of the given type, and is 1 until it has a value. */
    BigDecimal number(Operand operand, RelDataType described, String what) {
        Optional<Object> value = operand instanceof Operand.Parameter parameter
                ? parameter(parameter, described, what)
                : Operand.literalText(operand).<Object>map(text -> text).or(() -> numberIn(operand, what));
        if (value.isEmpty()) {
            return BigDecimal.ONE;
        }
        String text = Values.text(value.get()).strip();
        try {
            BigDecimal number = new BigDecimal(text);
            boolean fits = (long) number.precision() - number.scale() <= Types.MAX_PRECISION
                    && number.scale() <= Types.MAX_PRECISION;
            if (fits) {
                return number;
            }
            throw ErrorCode.INVALID_ARGUMENT.error(what + " has more than " + Types.MAX_PRECISION + " digits");
        } catch (NumberFormatException notNumber) {
            throw ErrorCode.INVALID_ARGUMENT.error(what + " must be a number, not " + text);
        }
    }

    /** Whether the operand's value comes only as the query runs. */
    boolean isComputed(Operand operand) {
        RexNode node = operand instanceof Operand.Typed typed
                ? typed.node()
                : operand instanceof Operand.Interval interval
                        ? binding.functions().value(interval)
                        : Constant.of(0);
        return Expressions.has(
                node,
                part -> part instanceof RexInputRef
                        || part instanceof OuterValue
                        || Subquery.of(part).isPresent());
    }

    /** Whether the operand's value is not known yet, since the statement is only being prepared. */
    boolean isAwaited(Operand operand) {
        return binding.awaitsParameters()
                && (operand instanceof Operand.Parameter
                        || (operand instanceof Operand.Typed typed
                                && (!Constant.is(typed.node()) || Constant.value(typed.node()) == null)));
    }

    String text(Operand operand, String what) {
        return (String) value(binding.functions().coerce(operand, Types.TEXT, what), what)
                .orElse("");
    }

    /** An interval, which may be written as text such as {@code '5m'}. A parameter is a day until it has a value. */
    Operand.Interval interval(Operand operand, String what) {
        if (operand instanceof Operand.Interval interval) {
            return interval;
        }
        if (operand instanceof Operand.Parameter parameter && !parameter.known()) {
            return Operand.Interval.of(0, 1, 0);
        }
        return Functions.interval(Operand.literalText(operand)
                .orElseThrow(() -> ErrorCode.TYPE_MISMATCH.error(
                        what + " must be an interval, such as '5m' or INTERVAL '1 day'")));
    }

    /** The value of a constant that is not NULL; empty only while parameters have no values yet. */
    Optional<Object> value(RexNode node, String what) {
        Object value = Constant.is(node) ? Constant.value(node) : null;
        boolean awaited = binding.awaitsParameters() && Expressions.inputs(node).isEmpty();
        if (value == null && !awaited) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    what + (Constant.is(node) ? " cannot be NULL" : " must be a constant"));
        }
        return Optional.ofNullable(value);
    }

    private Optional<Object> numberIn(Operand operand, String what) {
        RexNode node = binding.functions().value(operand);
        Optional<Object> value = value(node, what);
        if (value.isPresent() && !Types.isNumber(node.getType())) {
            throw ErrorCode.TYPE_MISMATCH.error(what + " must be a number, not " + Types.name(node.getType()));
        }
        return value;
    }

    private static Optional<Object> parameter(Operand.Parameter parameter, RelDataType described, String what) {
        parameter.placed().accept(described);
        if (parameter.known() && parameter.value() == null) {
            throw ErrorCode.INVALID_ARGUMENT.error(what + " cannot be NULL");
        }
        return Optional.ofNullable(parameter.value());
    }
}
