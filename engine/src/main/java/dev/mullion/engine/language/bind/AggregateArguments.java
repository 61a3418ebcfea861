package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The operands of one call of a function over many rows, read as the types that it takes. */
record AggregateArguments(Binding binding, String name, List<Operand> operands) {
    /** The greatest count that an APPROX_ function takes, which sets the length of its array. */
    private static final int MAX_PARTS = 100_000;

    Functions functions() {
        return binding.functions();
    }

    RexNode value(int index) {
        return functions().value(operands.get(index));
    }

    RexNode ordered(int index) {
        return Functions.ordered(value(index), name);
    }

    RexNode element(int index) {
        return functions().element(operands.get(index));
    }

    RexNode orderedElement(int index) {
        return functions().element(Operand.of(ordered(index)));
    }

    RexNode condition(int index) {
        return functions().condition(operands.get(index), name);
    }

    RexNode summed(int index) {
        RexNode value = near(index, Types.of(Kind.DECIMAL));
        return Kind.of(value.getType()) == Kind.INTERVAL ? value : addend(index);
    }

    /** A number in a type that holds the difference of any two. */
    RexNode wide(int index) {
        RexNode value = addend(index);
        return Kind.of(value.getType()) == Kind.INTEGER ? Expressions.cast(value, Types.BIGINT) : value;
    }

    RexNode weight(int index) {
        return require(addend(index), Types::isNumber, "a number as its weight");
    }

    RexNode bits(int index) {
        Predicate<RelDataType> whole = type -> Kind.of(type).isExactNumber() && Types.scale(type) == 0;
        RexNode value = require(near(index, Types.BIGINT), whole.and(Types::isNumber), "an integer");
        return functions().value(functions().cast(Operand.of(value), Types.BIGINT));
    }

    RexNode array(int index) {
        Set<Kind> kinds = Set.of(Kind.TEXT, Kind.JSON, Kind.ARRAY);
        return require(near(index, Types.TEXT), type -> kinds.contains(Kind.of(type)), "an array");
    }

    RexNode floating(int index) {
        Operand operand = operands.get(index);
        Operand number = PlanConstants.isUntyped(operand) ? operand : Operand.of(addend(index));
        return functions().coerce(number, Types.DOUBLE, name);
    }

    RexNode text(int index) {
        Operand operand = operands.get(index);
        boolean rich = operand instanceof Operand.Typed typed
                && Kind.of(typed.node().getType()).isRich();
        return functions().coerce(rich ? functions().cast(operand, Types.TEXT) : operand, Types.TEXT, name);
    }

    RexNode separator(int index, String usual) {
        return Constant.of(
                index < operands.size() ? binding.constants().text(operands.get(index), name + "'s separator") : usual);
    }

    RexNode fraction(int index, boolean fromTop) {
        BigDecimal fraction = binding.constants().number(operands.get(index), Types.DOUBLE, "a quantile's fraction");
        if (fraction.signum() < 0 || fraction.compareTo(BigDecimal.ONE) > 0) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    "a quantile's fraction must be from 0 to 1, not " + fraction.toPlainString());
        }
        return Constant.of((fromTop ? BigDecimal.ONE.subtract(fraction) : fraction).doubleValue(), Types.DOUBLE);
    }

    RexNode alpha(int index) {
        BigDecimal alpha = binding.constants().number(operands.get(index), Types.DOUBLE, name + "'s alpha");
        boolean inside = alpha.doubleValue() > 0 && alpha.doubleValue() < 1;
        if (!inside && !binding.constants().isAwaited(operands.get(index))) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                    name + "'s alpha must lie strictly between 0 and 1, not " + alpha.toPlainString());
        }
        return Constant.of(alpha.doubleValue(), Types.DOUBLE);
    }

    /** Those of LAG and LEAD. */
    List<RexNode> shifted() {
        RexNode offset = operands.size() == 1
                ? Constant.of(1)
                : isComputed(1) ? computed(1) : count(1, -Integer.MAX_VALUE, name + "'s offset");
        if (operands.size() < 3 || operands.get(2) instanceof Operand.Null) {
            return List.of(value(0), offset);
        }
        String place = name + "'s value and default";
        RelDataType type = functions().commonType(List.of(operands.get(0), operands.get(2)), place);
        IntFunction<RexNode> typed = index -> functions().coerce(operands.get(index), type, place);
        return List.of(typed.apply(0), offset, typed.apply(2));
    }

    /** That of NTH_VALUE. A negative constant counts from the frame's end. */
    RexNode position() {
        RexNode position = isComputed(1) ? computed(1) : count(1, -Integer.MAX_VALUE, "NTH_VALUE's position");
        if (position.equals(Constant.of(0))) {
            throw ErrorCode.INVALID_ARGUMENT.error("NTH_VALUE's position counts from 1, or from -1 at the end");
        }
        Operand invalid = Operand.of(Expressions.test(Form.LESS, position, Constant.of(1)));
        return Constant.is(position)
                ? position
                : functions()
                        .value(functions()
                                .call(
                                        "_UNLESS",
                                        List.of(
                                                invalid,
                                                new Operand.Text("a computed position of NTH_VALUE must be at least 1"),
                                                Operand.of(position))));
    }

    private boolean isComputed(int index) {
        return binding.constants().isComputed(operands.get(index));
    }

    private RexNode computed(int index) {
        return Expressions.cast(bits(index), Types.INTEGER);
    }

    RexNode parts(int index) {
        return count(index, 1, MAX_PARTS, name + "'s count");
    }

    RexNode count(int index, int least, String what) {
        return count(index, least, Integer.MAX_VALUE, what);
    }

    private RexNode count(int index, int least, int most, String what) {
        long count = binding.constants().whole(operands.get(index), least, what);
        if (count > most) {
            throw ErrorCode.INVALID_ARGUMENT.error(what + " must be at most " + most);
        }
        return Constant.of((int) count);
    }

    private RexNode addend(int index) {
        RexNode value = near(index, Types.of(Kind.DECIMAL));
        if (Types.isJson(value.getType())) {
            value = functions().value(functions().apply(Operator.UNARY_PLUS, operands.get(index)));
        }
        require(value, type -> Kind.of(type).isNumber(), "a number");
        return Kind.of(value.getType()) == Kind.REAL ? Expressions.cast(value, Types.DOUBLE) : value;
    }

    /** The operand with its own type, or else as this one. */
    private RexNode near(int index, RelDataType type) {
        Operand operand = operands.get(index);
        return PlanConstants.isUntyped(operand) ? functions().coerce(operand, type, name) : value(index);
    }

    private RexNode require(RexNode value, Predicate<RelDataType> fits, String wanted) {
        if (!fits.test(value.getType())) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    name + " takes " + wanted + ", not " + Types.shortName(value.getType()));
        }
        return value;
    }
}
