package dev.mullion.dialects.postgresql;

import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.standard.CheckedReads;
import dev.mullion.plan.Frame;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;

/** Exact decimal arithmetic in PostgreSQL, with no step for each row that the types show to be needless. */
final class PostgreSqlDecimals {
    /** A mean of fewer than 10^19 values is either a tie or this many digits away from one. */
    private static final int GUARD_DIGITS = 20;

    /** A quotient is given this many decimals, less four for each group of four whole digits after the first. */
    private static final int QUOTIENT_DECIMALS = 16;

    private PostgreSqlDecimals() {}

    /** A cast that names a precision checks each value, which an integer that always fits does not need. */
    static String from(FeatureCall call) {
        Sql value = call.operand(0);
        boolean fits = value.kind().isInteger()
                && call.type().getScale() == 0
                && call.type().getPrecision() >= Types.wholeDigits(value.type());
        return fits ? "CAST(" + value.text() + " AS numeric)" : cast(value.text(), call);
    }

    static String sum(FeatureCall call) {
        String sum = aggregate("SUM", call, UnaryOperator.identity());
        RelDataType argument = call.operand(0).type();
        // No sum gains as many digits.
        return argument.getPrecision() + GUARD_DIGITS <= Types.MAX_PRECISION ? sum : cast(sum, call);
    }

    /** The mean has only as many decimals as its argument, or as a quotient, and must have enough to be rounded again. */
    static String average(FeatureCall call) {
        OptionalLong rows = call.frame().map(Frame::width).orElse(OptionalLong.empty());
        int decimals =
                Math.max(call.type().getScale(), Types.scale(call.operand(0).type()))
                        + (rows.isPresent() ? Long.toString(rows.getAsLong()).length() : GUARD_DIGITS);
        if (call.frame().isEmpty()) {
            // Rounded once a group, and with a sum that the query's own SUM can share.
            String sum = aggregate("SUM", call, UnaryOperator.identity());
            return cast(
                    "ROUND(" + sum + ", " + decimals + ") / COUNT(" + call.fill("{distinct}") + argument(call) + ")",
                    call);
        }
        int wholeDigits = Math.max(1, Types.wholeDigits(call.operand(0).type()));
        boolean enough = QUOTIENT_DECIMALS - (wholeDigits - 1) / 4 * 4 >= decimals;
        return cast(aggregate("AVG", call, value -> enough ? value : "ROUND(" + value + ", " + decimals + ")"), call);
    }

    /** A sum, a difference or a product, which is cast only where that may round it or find it too large. */
    record Operation() implements Spelling {
        @Override
        public Optional<Sql.Unchecked> unchecked(Sql operand) {
            return PostgreSqlDecimals.unchecked(operand);
        }

        @Override
        public String write(FeatureCall call) {
            RelDataType left = call.operand(0).type();
            RelDataType right = call.operand(1).type();
            boolean product = call.fill("{op}").equals("*");
            int scale = product ? left.getScale() + right.getScale() : Math.max(left.getScale(), right.getScale());
            int whole = product
                    ? Types.wholeDigits(left) + Types.wholeDigits(right)
                    : Math.max(Types.wholeDigits(left), Types.wholeDigits(right)) + 1;
            String exact = call.fill("{0} {op} {1}");
            return scale == call.type().getScale() && whole <= Types.wholeDigits(call.type())
                    ? "(" + exact + ")"
                    : cast(exact, call);
        }
    }

    /** A NaN among the values makes the aggregate NaN, so the column's check can be made on that. */
    private static String aggregate(String function, FeatureCall call, UnaryOperator<String> prepare) {
        String text =
                function + "(" + call.fill("{distinct}") + prepare.apply(argument(call)) + ")" + call.fill("{over}");
        return unchecked(call.operand(0))
                .map(value -> value.column().read().apply(text))
                .orElse(text);
    }

    private static String argument(FeatureCall call) {
        return unchecked(call.operand(0))
                .map(Sql.Unchecked::text)
                .orElse(call.operand(0).text());
    }

    /** The value with one column's check left out, if the only misfit that the check looks for is NaN. */
    private static Optional<Sql.Unchecked> unchecked(Sql value) {
        if (value.origin() instanceof Sql.Stored stored
                && value.kind() == Kind.DECIMAL
                && !stored.column().guessed()
                && CheckedReads.comparesBare(stored)) {
            return Optional.of(new Sql.Unchecked(stored.column(), stored.reference()));
        }
        return value.origin() instanceof Sql.Unchecked unchecked ? Optional.of(unchecked) : Optional.empty();
    }

    private static String cast(String value, FeatureCall call) {
        return "CAST(" + value + " AS " + call.fill("{type}") + ")";
    }
}
