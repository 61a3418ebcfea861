package dev.mullion.dialects.mysql;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.BOOLEAN;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.REAL;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.standard.DecimalGuards;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Arithmetic in MySQL, which has no 32-bit results, divides by zero to NULL, and casts to the nearest value. */
final class MySqlNumbers {
    private static final int MAX_SCALE = 30;
    private static final int MAX_DIGITS = 65;
    private static final String WIDE = "CAST({0} AS DECIMAL(19, 0))";
    private static final String CHECKED = "with a check that fails where MySQL would give NULL or the nearest value";
    private static final String FINE = "with more than " + MAX_SCALE + " decimals on the way";

    private MySqlNumbers() {}

    static void addTo(CapabilityTable.Builder table) {
        integers(table);
        decimals(table);
        doubles(table);
        casts(table);
    }

    static void requireScale(int decimals) {
        Refusal.when(
                decimals > MAX_SCALE, "it keeps " + MAX_SCALE + " decimals, and the exact result needs " + decimals);
    }

    /**
     * To hash a decimal or look it up, MySQL stores it in the other's type or a mix of both, cut down to the largest
     * value there, and may not compare the two again. So both get a type that holds either.
     */
    static Optional<String> matchKey(Sql value, Sql other) {
        if (value.kind() != DECIMAL
                || other.kind() != DECIMAL
                || value.origin() instanceof Sql.Literal
                || other.origin() instanceof Sql.Literal) {
            return Optional.empty();
        }
        int scale = Math.max(value.type().getScale(), other.type().getScale());
        int digits = Math.max(Types.wholeDigits(value.type()), Types.wholeDigits(other.type())) + scale;
        if (value.origin() instanceof Sql.Stored
                && value.type().getPrecision() == digits
                && value.type().getScale() == scale) {
            return Optional.empty();
        }
        requireScale(scale);
        Refusal.when(
                digits > MAX_DIGITS,
                "it keeps " + MAX_DIGITS + " digits, and comparing these decimals needs " + digits);
        return Optional.of("CAST(" + value.text() + " AS DECIMAL(" + digits + ", " + scale + "))");
    }

    /** An exact value of at most so many whole digits, as the call's decimal type. */
    static String asDecimal(FeatureCall call, String value, int wholeDigits) {
        String cast = "CAST(" + value + call.fill(" AS {type})");
        if (wholeDigits <= Types.wholeDigits(call.type())) {
            return cast;
        }
        String tooLarge = "ABS(ROUND(" + value + call.fill(", {s})) >= ") + StandardSql.limitOf(call.type());
        return MySqlErrors.unless(tooLarge, Fault.OVERFLOW, "a result does not fit " + Types.name(call.type()), cast);
    }

    private static void integers(CapabilityTable.Builder table) {
        Map.of(
                        Scalar.PLUS,
                        "({0} + {1})",
                        Scalar.MINUS,
                        "({0} - {1})",
                        Scalar.TIMES,
                        "({0} * {1})",
                        Scalar.NEGATE,
                        "({0} * -1)",
                        Scalar.ABS,
                        "ABS({0})")
                .forEach((function, template) -> {
                    table.scalar(function, BIGINT, DOUBLE).natively(template);
                    table.scalar(function, INTEGER).emulated(CHECKED, call -> asInteger(call, call.fill(template)));
                });
        table.scalar(Scalar.DIVIDE, INTEGER).emulated(CHECKED, call -> asInteger(call, divided(call, "DIV")));
        // MySQL refuses the least BIGINT as a product or a quotient, and MariaDB subtracts it from zero unchecked.
        String wide = "in decimals, since its own goes wrong at the least BIGINT";
        table.scalar(Scalar.MINUS, BIGINT).emulated(wide, "((" + WIDE + " - {1}) DIV 1)");
        table.scalar(Scalar.TIMES, BIGINT).emulated(wide, "((" + WIDE + " * {1}) DIV 1)");
        table.scalar(Scalar.DIVIDE, BIGINT).emulated(wide, call -> divided(call, WIDE, "DIV"));
        table.scalar(Scalar.MOD).emulated(CHECKED, call -> divided(call, "%"));
        table.scalar(Scalar.SIGN).natively("SIGN({0})");
        table.scalar(Scalar.FINITE).emulated("nothing is checked, since its doubles are all finite", "{0}");
    }

    private static void decimals(CapabilityTable.Builder table) {
        DecimalGuards.addTo(
                table,
                (failing, value) ->
                        MySqlErrors.unless("(" + failing + ") IS TRUE", Fault.OVERFLOW, DecimalGuards.TOO_FINE, value));
        Map.of(Scalar.PLUS, "({0} + {1})", Scalar.MINUS, "({0} - {1})")
                .forEach((function, template) -> table.scalar(function, DECIMAL)
                        .except(FINE)
                        .emulated(
                                CHECKED,
                                call -> asDecimal(
                                        call, call.fill(template), Math.max(whole(call, 0), whole(call, 1)) + 1)));
        table.scalar(Scalar.TIMES, DECIMAL).except(FINE).emulated(CHECKED, call -> {
            requireScale(scale(call, 0) + scale(call, 1));
            return asDecimal(call, call.fill("({0} * {1})"), whole(call, 0) + whole(call, 1));
        });
        table.scalar(Scalar.DIVIDE, DECIMAL).except(FINE).emulated(CHECKED, call -> {
            int digits = call.type().getScale() + 1;
            requireScale(digits);
            return asDecimal(
                    call, "TRUNCATE(" + divided(call, "/") + ", " + digits + ")", whole(call, 0) + scale(call, 1));
        });
        table.scalar(Scalar.NEGATE, DECIMAL).natively("(- {0})");
        table.scalar(Scalar.ABS, DECIMAL).natively("ABS({0})");
        table.scalars(Scalar.FLOOR, Scalar.CEIL, Scalar.ROUND, Scalar.TRUNCATE)
                .of(DECIMAL)
                .emulated(CHECKED, call -> asDecimal(call, call.fill("{name}({*})"), whole(call, 0) + 1));
    }

    private static void doubles(CapabilityTable.Builder table) {
        table.scalars(Scalar.EXP, Scalar.POWER, Scalar.SIN, Scalar.COS, Scalar.TAN, Scalar.ATAN, Scalar.ATAN2)
                .natively(StandardSql.CALL);
        table.scalar(Scalar.DIVIDE, DOUBLE).emulated(CHECKED, call -> divided(call, "/"));
        table.scalars(Scalar.FLOOR, Scalar.CEIL).of(DOUBLE).natively("({name}({0}) + 0E0)");
        table.scalars(Scalar.ROUND, Scalar.TRUNCATE).of(DOUBLE).kept("it rounds a double's binary value, half to even");
        Map.of(
                        Scalar.SQRT,
                        "{0} < 0",
                        Scalar.LN,
                        "{0} <= 0",
                        Scalar.LOG10,
                        "{0} <= 0",
                        Scalar.ASIN,
                        "ABS({0}) > 1",
                        Scalar.ACOS,
                        "ABS({0}) > 1")
                .forEach((function, outside) -> table.scalar(function)
                        .emulated(
                                CHECKED,
                                MySqlErrors.unless(
                                        outside,
                                        Fault.INVALID_VALUE,
                                        "an argument is outside the domain of " + function,
                                        function + "({0})")));
        table.scalar(Scalar.RANDOM).kept("it may compute RAND again wherever a derived table's column is used");
    }

    private static void casts(CapabilityTable.Builder table) {
        table.castTo(BOOLEAN, INTEGER).natively("({0} <> 0)");
        table.castTo(INTEGER, BOOLEAN).natively("({0} + 0)");
        table.castTo(BIGINT, INTEGER).natively("{0}");
        table.castTo(INTEGER, BIGINT).emulated(CHECKED, call -> asInteger(call, call.fill("{0}")));
        table.castTo(DOUBLE, INTEGER, BIGINT, DECIMAL, REAL).natively("({0} + 0E0)");
        table.castTo(DECIMAL, INTEGER, BIGINT, DECIMAL)
                .except(FINE)
                .emulated(
                        CHECKED,
                        call -> asDecimal(
                                call,
                                call.fill("{0}"),
                                whole(call, 0) + (scale(call, 0) > call.type().getScale() ? 1 : 0)));
        for (Kind kind : List.of(INTEGER, BIGINT)) {
            table.castTo(kind, DECIMAL)
                    .emulated(CHECKED, call -> asInteger(call, call.fill("(CAST({0} AS DECIMAL(39, 0)) DIV 1)")));
        }
        Stream.of(INTEGER, BIGINT, DECIMAL)
                .forEach(kind ->
                        table.castTo(kind, REAL, DOUBLE).kept("it rounds a double's binary value, half to even"));
        table.castTo(REAL, INTEGER, BIGINT, DECIMAL, DOUBLE).kept("it computes only in doubles");
    }

    /** Moving a value up by the room above 32 bits, and down by it, overflows 64 exactly when it does not fit 32. */
    private static String asInteger(FeatureCall call, String value) {
        long room = Long.MAX_VALUE - Integer.MAX_VALUE;
        return Kind.of(call.type()) == INTEGER
                ? "(" + value + " + " + room + " - " + room + " - " + room + " + " + room + ")"
                : value;
    }

    private static String divided(FeatureCall call, String symbol) {
        return divided(call, "{0}", symbol);
    }

    private static String divided(FeatureCall call, String dividend, String symbol) {
        boolean safe = call.operand(1)
                .constant()
                .filter(divisor -> ((Number) divisor).doubleValue() != 0)
                .isPresent();
        String divisor =
                safe ? "{1}" : MySqlErrors.unless("{1} = 0 AND {0} IS NOT NULL", Fault.DIVISION_BY_ZERO, "", "{1}");
        return call.fill("(" + dividend + " " + symbol + " " + divisor + ")");
    }

    private static int whole(FeatureCall call, int operand) {
        return Types.wholeDigits(call.operand(operand).type());
    }

    private static int scale(FeatureCall call, int operand) {
        return Types.scale(call.operand(operand).type());
    }
}
