package dev.mullion.dialects.duckdb;

import static dev.mullion.dialects.duckdb.DuckDbText.let;
import static dev.mullion.dialects.duckdb.DuckDbText.over;
import static dev.mullion.dialects.duckdb.DuckDbText.raise;
import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.DATE;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INSTANT;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.TIME;
import static dev.mullion.plan.type.Kind.TIMESTAMP;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.standard.DecimalGuards;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Scalar;
import java.util.List;
import java.util.Locale;

/** DuckDB's scalar functions. Division by zero and most domain errors are raised because of its session's settings. */
final class DuckDbScalars {
    private static final String CHECKED = "checked, since DuckDB overflows to infinity";
    private static final String TOO_LARGE = raise(Fault.OVERFLOW, "the result does not fit DOUBLE");

    private DuckDbScalars() {}

    static void addTo(CapabilityTable.Builder table) {
        arithmetic(table);
        mathematics(table);
        text(table);
        time(table);
    }

    private static void arithmetic(CapabilityTable.Builder table) {
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES)
                .of(INTEGER, BIGINT)
                .natively(StandardSql.OPERATION);
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES).of(DECIMAL).natively("CAST({0} {op} {1} AS {type})");
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES)
                .of(DOUBLE)
                .emulated(CHECKED, call -> over(finite(call.fill("_a {op} _b"))).write(call));
        table.scalar(Scalar.TIMES, DECIMAL).emulated("operands are widened past 18 digits", DuckDbDecimals::times);
        table.scalar(Scalar.DIVIDE, INTEGER, BIGINT).natively(dividing(call -> call.fill("({0} // {1})")));
        table.scalar(Scalar.DIVIDE, DECIMAL)
                .emulated("decimal_division, with ties broken away from zero", dividing(DuckDbDecimals::divide));
        table.scalar(Scalar.DIVIDE, DOUBLE).emulated(CHECKED, over(finite("_a / _b")));
        table.scalar(Scalar.MOD, DOUBLE).natively("({0} % {1})");
        // DuckDB takes the least integer modulo -1 for an overflow.
        table.scalar(Scalar.MOD, INTEGER, BIGINT)
                .natively(call -> StandardSql.isAtLeast(call, 1, 0)
                        ? call.fill("({0} % {1})")
                        : over("(_a % CASE WHEN _b = -1 THEN 1 ELSE _b END)").write(call));
        table.scalar(Scalar.MOD, DECIMAL).natively(DuckDbDecimals::mod);
        table.scalar(Scalar.NEGATE, DECIMAL, DOUBLE).natively("(- {0})");
        // DuckDB widens the negation of the least integer when that is a constant.
        table.scalar(Scalar.NEGATE, INTEGER, BIGINT).natively("(0 - {0})");
        table.scalar(Scalar.ABS).natively("abs({0})");
        String refusal = "error(" + DuckDbText.string(DuckDbText.MARK + Fault.INVALID_VALUE + ": ") + " || _b)";
        table.scalar(Scalar.FINITE).natively(over("CASE WHEN NOT isfinite(_a) THEN " + refusal + " ELSE _a END"));
        String tooFine = raise(Fault.OVERFLOW, DecimalGuards.TOO_FINE);
        table.scalar(Scalar.SIGNIFICANT)
                .natively(call -> over("CASE WHEN " + DecimalGuards.faded(call, List.of("_a", "_b", "_c")) + " THEN "
                                + tooFine + " ELSE _a END")
                        .write(call));
        table.scalar(Scalar.UNROUNDED)
                .natively(call -> let(
                        "CASE WHEN _a <> trunc(_a, " + call.operand(1).text() + ") THEN " + tooFine + " ELSE _a END",
                        call.operand(0).text()));
        table.scalar(Scalar.SIGN).natively("CAST(sign({0}) AS INTEGER)");
        table.scalar(Scalar.FLOOR).natively("CAST(floor({0}) AS {type})");
        table.scalar(Scalar.CEIL).natively("CAST(ceil({0}) AS {type})");
        table.scalar(Scalar.ROUND, DECIMAL).natively(DuckDbDecimals::round);
        table.scalar(Scalar.TRUNCATE, DECIMAL).natively("CAST(trunc({0}, {1}) AS {type})");
        String shortest = "of the shortest decimal form, so that 1.005 is a tie";
        table.scalar(Scalar.ROUND, DOUBLE).emulated(shortest, call -> roundDouble(call, true));
        table.scalar(Scalar.TRUNCATE, DOUBLE).emulated(shortest, call -> roundDouble(call, false));
    }

    /**
     * DuckDB computes a constant term of an AND or OR while it plans, so 1 / 0 there would fail even in a branch that is
     * never taken. It leaves error() for run time.
     */
    private static Spelling dividing(Spelling division) {
        return call -> call.operand(1)
                        .constant()
                        .filter(divisor -> ((Number) divisor).doubleValue() == 0)
                        .isPresent()
                ? call.fill("CAST(CASE WHEN {0} IS NOT NULL THEN " + raise(Fault.DIVISION_BY_ZERO, "the divisor is 0")
                        + " END AS {type})")
                : division.write(call);
    }

    private static String finite(String result) {
        return "CASE WHEN isinf(" + result + ") AND isfinite(_a) AND isfinite(_b) THEN " + TOO_LARGE + " ELSE " + result
                + " END";
    }

    /** Scaling is inexact, so the scaled value only picks a boundary, which is scaled back and compared. */
    private static String roundDouble(FeatureCall call, boolean toNearest) {
        int digits = (Integer) call.operand(1).constant().orElseThrow();
        if (digits == 0) {
            return call.fill(toNearest ? "round({0})" : "trunc({0})");
        }
        String scaled = "abs(_a)" + (digits > 0 ? " * 1e" : " / 1e") + Math.abs(digits);
        String back = (digits > 0 ? " / 1e" : " * 1e") + Math.abs(digits);
        String steps = toNearest
                ? "floor(" + scaled + ") + CAST(abs(_a) >= (floor(" + scaled + ") + 0.5)" + back + " AS INTEGER)"
                : "round(" + scaled + ") - CAST(abs(_a) < round(" + scaled + ")" + back + " AS INTEGER)";
        return let(
                "CASE WHEN " + scaled + " < 4e15 THEN sign(_a) * (" + steps + ")" + back + " ELSE _a END",
                call.operand(0).text());
    }

    private static void mathematics(CapabilityTable.Builder table) {
        sameName(table, Scalar.SQRT, Scalar.LN, Scalar.LOG10, Scalar.SIN, Scalar.COS, Scalar.TAN, Scalar.RANDOM);
        sameName(table, Scalar.ASIN, Scalar.ACOS, Scalar.ATAN, Scalar.ATAN2);
        table.scalar(Scalar.EXP)
                .emulated(
                        CHECKED,
                        over("CASE WHEN isinf(exp(_a)) AND isfinite(_a) THEN " + TOO_LARGE + " ELSE exp(_a) END"));
        String complex = raise(Fault.INVALID_VALUE, "a negative number has no fractional power");
        table.scalar(Scalar.POWER)
                .emulated(
                        CHECKED,
                        over("CASE WHEN _a < 0 AND _b <> floor(_b) THEN " + complex + " ELSE " + finite("pow(_a, _b)")
                                + " END"));
    }

    private static void text(CapabilityTable.Builder table) {
        sameName(table, Scalar.LOWER, Scalar.LEFT, Scalar.RIGHT, Scalar.TRIM, Scalar.LTRIM, Scalar.RTRIM);
        sameName(table, Scalar.REPLACE, Scalar.REPEAT, Scalar.MD5, Scalar.TRANSLATE);
        table.scalar(Scalar.CONCAT).natively(StandardSql::concatenation);
        table.scalar(Scalar.LENGTH).natively("CAST(length({0}) AS INTEGER)");
        table.scalar(Scalar.UPPER)
                .emulated(
                        "ß is kept, which DuckDB would make ẞ",
                        over("CASE WHEN contains(_a, 'ß') THEN array_to_string(list_transform(string_split(_a, 'ß'), "
                                + "lambda _s: upper(_s)), 'ß') ELSE upper(_a) END"));
        table.scalar(Scalar.SUBSTRING)
                .emulated("a start before the text counts as positions", DuckDbScalars::substring);
        table.scalar(Scalar.INITCAP)
                .emulated(
                        "word by word",
                        "array_to_string(list_transform(regexp_extract_all({0}, '[\\pL\\pN\\pM]+|[^\\pL\\pN\\pM]+'), "
                                + "lambda _w: replace(upper(left(_w, 1)), 'ẞ', left(_w, 1)) || lower(substring(_w, 2))), '')");
        table.scalar(Scalar.POSITION).natively("CAST(instr({0}, {1}) AS INTEGER)");
        table.scalar(Scalar.LIKE)
                .natively(call ->
                        call.fill(call.operands().size() == 2 ? "({0} LIKE {1})" : "({0} LIKE {1} ESCAPE {2})"));
        table.scalar(Scalar.REVERSE)
                .emulated(
                        "by code point, where DuckDB keeps graphemes whole",
                        over("CASE WHEN strlen(_a) = length(_a) THEN reverse(_a) "
                                + "ELSE array_to_string(list_reverse(regexp_extract_all(_a, '(?s).')), '') END"));
        String padded = "CASE WHEN _c = '' AND _b > length(_a) THEN _a ELSE %s(_a, _b, _c) END";
        table.scalar(Scalar.LPAD).emulated("an empty fill only cuts", over(padded.formatted("lpad")));
        table.scalar(Scalar.RPAD).emulated("an empty fill only cuts", over(padded.formatted("rpad")));
        table.scalar(Scalar.SPLIT_PART)
                .emulated(
                        "an empty separator does not split",
                        over("CASE WHEN _a IS NULL OR _b IS NULL OR _c IS NULL THEN NULL WHEN _c = 0 THEN "
                                + raise(Fault.INVALID_VALUE, "SPLIT_PART counts parts from 1")
                                + " WHEN _b <> '' THEN split_part(_a, _b, _c) WHEN _c IN (1, -1) THEN _a ELSE '' END"));
        table.scalar(Scalar.HEX).natively("hex({0})");
        table.scalar(Scalar.CODE_POINT).natively("ascii({0})");
        table.scalar(Scalar.CHARACTER).natively("chr({0})");
        table.scalar(Scalar.REGEXP_LIKE).natively("regexp_matches({0}, {1})");
        table.scalar(Scalar.REGEXP_REPLACE).natively("regexp_replace({0}, {1}, {2}, 'g')");
        table.scalar(Scalar.REGEXP_EXTRACT).emulated("NULL, not empty text, when nothing matches", call -> {
            // A pattern passed through a lambda would be compiled again for every row.
            return call.fill("regexp_extract_all({0}, {1}, {2})[1]");
        });
    }

    private static String substring(FeatureCall call) {
        boolean counted = call.operands().size() == 3;
        if (StandardSql.isAtLeast(call, 1, 1) && (!counted || StandardSql.isAtLeast(call, 2, 0))) {
            return call.fill("substring({*})");
        }
        String body = counted
                ? "CASE WHEN _a IS NULL OR _b IS NULL OR _c IS NULL THEN NULL WHEN _c < 0 THEN "
                        + raise(Fault.INVALID_VALUE, "SUBSTRING cannot take a negative length")
                        + " ELSE substring(_a, greatest(_b, 1), greatest(_c + least(CAST(_b AS BIGINT) - 1, 0), 0)) END"
                : "substring(_a, CASE WHEN _b < 1 THEN 1 ELSE _b END)";
        return over(body).write(call);
    }

    private static void time(CapabilityTable.Builder table) {
        StandardSql.timeFields(
                table,
                "CAST(%s({0}) AS INTEGER)",
                "year quarter month day dayofyear isoyear week isodow hour minute microsecond");
        table.scalar(Scalar.DATE_TRUNC).natively("date_trunc({1}, {0})");
        table.scalar(Scalar.BUCKET).natively("time_bucket(to_microseconds({1}), {0}, {2})");
        // As a sum, a month later would be taken for the same expression as 30 days later, and computed once.
        table.scalar(Scalar.ADD_MONTHS, TIMESTAMP).natively("({0} - to_months(0 - {1}))");
        table.scalar(Scalar.ADD_MONTHS, DATE).natively("CAST({0} - to_months(0 - {1}) AS DATE)");
        table.scalar(Scalar.ADD_DAYS).natively("({0} + {1})");
        table.scalar(Scalar.ADD_MICROS).natively("({0} + to_microseconds({1}))");
        String finite = "CASE WHEN _a IS NULL OR _b IS NULL THEN NULL WHEN isinf(_a) OR isinf(_b) THEN "
                + raise(Fault.OVERFLOW, "cannot subtract infinite dates") + " ELSE ";
        String refusesInfinity = "an infinite operand is an error";
        table.scalar(Scalar.DAYS_BETWEEN).emulated(refusesInfinity, over(finite + "CAST(_a - _b AS INTEGER) END"));
        table.scalar(Scalar.MICROS_BETWEEN, TIMESTAMP, INSTANT)
                .emulated(refusesInfinity, over(finite + "epoch_us(_a) - epoch_us(_b) END"));
        table.scalar(Scalar.MICROS_BETWEEN, TIME).natively("date_diff('microsecond', {1}, {0})");
        table.scalar(Scalar.TO_LOCAL).natively("timezone({1}, {0})");
        table.scalar(Scalar.TO_INSTANT).natively("timezone({1}, {0})");
        table.scalar(Scalar.FORMAT_TIME).natively("strftime({0}, {1})");
        table.scalar(Scalar.PARSE_TIME).natively("strptime({0}, {1})");
    }

    private static void sameName(CapabilityTable.Builder table, Scalar... functions) {
        table.scalars(functions).natively(call -> call.fill(call.fill("{name}").toLowerCase(Locale.ROOT) + "({*})"));
    }
}
