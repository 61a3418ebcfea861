package dev.mullion.engine.language.function;

import dev.mullion.plan.Constant;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexNode;

/** The functions of numbers. */
final class MathFunctions {
    /** Rounding to more digits than this, on either side of the point, is past the range of a DOUBLE. */
    private static final int MAX_DIGITS = 300;

    private MathFunctions() {}

    static void addTo(FunctionDefinition.Table table) {
        table.add(
                "ABS",
                "(number or interval)",
                arguments -> arguments.is(0, Types::isInterval)
                        ? magnitude(arguments)
                        : Nodes.like(Scalar.ABS, arguments.number(0)));
        table.add("SIGN", "(number)", arguments -> Nodes.call(Scalar.SIGN, Types.INTEGER, arguments.number(0)));
        table.add(
                "FLOOR",
                "(number) or (date or timestamp, unit)",
                arguments -> arguments.size() == 2
                        ? TimeBuckets.truncate(arguments.moment(0), arguments.unit(1), arguments.zone())
                        : whole(Scalar.FLOOR, arguments.number(0)));
        table.add(
                "CEIL CEILING",
                "(number) or (date or timestamp, unit)",
                arguments -> arguments.size() == 2
                        ? TimeBuckets.ceiling(arguments.moment(0), arguments.unit(1), arguments.zone())
                        : whole(Scalar.CEIL, arguments.number(0)));
        table.add("ROUND", "(number [, integer])", arguments -> round(Scalar.ROUND, arguments));
        table.add("TRUNC TRUNCATE", "(number [, integer])", arguments -> round(Scalar.TRUNCATE, arguments));
        table.add("MOD", Arithmetic.MODULO);
        table.add("SAFE_DIVIDE", "(number, number)", arguments -> {
            List<RexNode> both = Arithmetic.pair(arguments);
            RexNode divisor = both.get(1);
            RexNode zero = Nodes.test(Form.EQUALS, divisor, Nodes.number(0, divisor.getType()));
            return Arithmetic.quotient(
                    both.get(0), Nodes.choose(zero, Nodes.nothing(divisor.getType()), divisor), arguments.fitting());
        });
        floating(table);
    }

    private static void floating(FunctionDefinition.Table table) {
        table.plain("(number)", Scalar.SQRT, Scalar.EXP, Scalar.LN, Scalar.LOG10);
        table.plain("(number)", Scalar.SIN, Scalar.COS, Scalar.TAN, Scalar.ASIN, Scalar.ACOS, Scalar.ATAN);
        table.plain("POWER POW", "(number, number)", Scalar.POWER);
        table.plain("(number, number)", Scalar.ATAN2);
        table.add(
                "LOG",
                "(number) or (base, number)",
                arguments -> arguments.size() == 1
                        ? Nodes.like(Scalar.LOG10, arguments.floating(0))
                        : logarithm(arguments.floating(0), arguments.floating(1)));
        table.add(
                "LOG2",
                "(number)",
                arguments ->
                        Nodes.like(Scalar.DIVIDE, Nodes.like(Scalar.LN, arguments.floating(0)), constant(Math.log(2))));
        table.add(
                "COT",
                "(number)",
                arguments -> Nodes.like(Scalar.DIVIDE, constant(1), Nodes.like(Scalar.TAN, arguments.floating(0))));
        table.add(
                "DEGREES",
                "(number)",
                arguments -> Nodes.like(Scalar.TIMES, arguments.floating(0), constant(180 / Math.PI)));
        table.add(
                "RADIANS",
                "(number)",
                arguments -> Nodes.like(Scalar.TIMES, arguments.floating(0), constant(Math.PI / 180)));
        table.add(
                "ISNAN IS_NAN",
                "(number)",
                arguments -> Nodes.test(Form.EQUALS, arguments.floating(0), constant(Double.NaN)));
        table.add("PI", "()", arguments -> constant(Math.PI));
        table.add("RANDOM RAND", "()", arguments -> Nodes.call(Scalar.RANDOM, Types.DOUBLE));
    }

    private static RexNode magnitude(Arguments arguments) {
        RexNode value = arguments.value(0);
        Operand.Interval parts = arguments.interval(0);
        return Types.isDuration(value.getType())
                ? Nodes.like(Scalar.ABS, value)
                : Nodes.choose(
                        Nodes.test(Form.LESS, Intervals.micros(parts), Constant.of(0L)),
                        Intervals.value(Intervals.negated(parts)),
                        value);
    }

    private static RexNode logarithm(RexNode base, RexNode number) {
        return Nodes.like(Scalar.DIVIDE, Nodes.like(Scalar.LOG10, number), Nodes.like(Scalar.LOG10, base));
    }

    private static RexNode constant(double value) {
        return Constant.of(value, Types.DOUBLE);
    }

    private static RexNode whole(Scalar function, RexNode number) {
        if (Nodes.kind(number) == Kind.DOUBLE) {
            return Nodes.like(function, number);
        }
        return Types.scale(number.getType()) == 0
                ? number
                : Nodes.call(function, Types.decimal(Types.wholeDigits(number.getType()) + 1, 0), number);
    }

    private static RexNode round(Scalar function, Arguments arguments) {
        RexNode number = arguments.number(0);
        int digits = arguments.size() == 1 ? 0 : arguments.integerSetting(1, "number of digits");
        if (digits < -MAX_DIGITS || digits > MAX_DIGITS) {
            throw arguments.invalid("takes from -" + MAX_DIGITS + " to " + MAX_DIGITS + " digits, not " + digits);
        }
        RelDataType type = number.getType();
        if (Kind.of(type) == Kind.DOUBLE) {
            return Nodes.like(function, number, Constant.of(digits));
        }
        if (digits >= Types.scale(type)) {
            return number;
        }
        int scale = Math.max(digits, 0);
        RelDataType result = Types.decimal(Types.wholeDigits(type) + 1 + scale, scale);
        RexNode rounded = Nodes.call(function, result, Coercion.asDecimal(number), Constant.of(digits));
        return Kind.of(type).isInteger() ? Nodes.cast(rounded, type) : rounded;
    }
}
