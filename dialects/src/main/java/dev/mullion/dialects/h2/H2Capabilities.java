package dev.mullion.dialects.h2;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.BOOLEAN;
import static dev.mullion.plan.type.Kind.DATE;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INSTANT;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.REAL;
import static dev.mullion.plan.type.Kind.TEXT;
import static dev.mullion.plan.type.Kind.TIME;
import static dev.mullion.plan.type.Kind.TIMESTAMP;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.standard.DecimalGuards;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What H2 computes exactly. */
final class H2Capabilities {
    private static final String INFINITY = "CAST('Infinity' AS DOUBLE PRECISION)";
    private static final String TOO_LARGE = H2.signal(Fault.OVERFLOW, "'the result does not fit DOUBLE'");
    private static final String AS_BYTES = "as UTF-8 bytes, since H2 compares UTF-16 units or follows a collation";

    private static final Pattern NULLS_AND_RANGE = Pattern.compile(" NULLS (FIRST|LAST) RANGE BETWEEN ([^\"]*)$");

    /** H2's AVG adds ten decimals of its own. With twenty to spare, no count of rows can make a false tie. */
    private static final int AVERAGE_GUARD = 10;

    /** The digits of a double that are the same in every form of it. */
    private static final int SURE_DIGITS = 15;

    private final CapabilityTable.Builder table = new CapabilityTable.Builder();

    private H2Capabilities() {}

    static CapabilityTable table() {
        H2Capabilities rows = new H2Capabilities();
        rows.clauses();
        rows.comparisons();
        rows.enums();
        rows.aggregates();
        rows.windows();
        rows.exactNumbers();
        rows.doubles();
        H2Text.addTo(rows.table);
        rows.times();
        rows.casts();
        return rows.table.build();
    }

    private void clauses() {
        StandardSql.statements(table);
        table.clauses(
                        Clause.NOT_DISTINCT,
                        Clause.INTERSECT,
                        Clause.EXCEPT,
                        Clause.WINDOWS,
                        Clause.GROUPS_FRAME,
                        Clause.FRAME_EXCLUSION,
                        Clause.DISTINCT_WINDOW,
                        Clause.IGNORE_NULLS)
                .natively();
        table.clauses(
                        Clause.FULL_JOIN,
                        Clause.FULL_JOIN_ANY_CONDITION,
                        Clause.GROUPING_SETS,
                        Clause.INTERSECT_ALL,
                        Clause.EXCEPT_ALL,
                        Clause.CORRELATED_DERIVED_TABLE,
                        Clause.UNNEST)
                .kept("it has no such clause");
        table.clauses(Clause.UNUSUAL_FRAME).kept("it refuses them");
    }

    private void comparisons() {
        table.equality().natively();
        table.order().natively();
        table.equality(TEXT).emulated(AS_BYTES, "STRINGTOUTF8({0})");
        table.order(TEXT).emulated(AS_BYTES, "STRINGTOUTF8({0})");
        table.extremes().since(2, 2).natively("({name}({*}) IGNORE NULLS)");
        table.extremes(TEXT).since(2, 2).emulated(AS_BYTES, "UTF8TOSTRING({name}({<*}) IGNORE NULLS)");
    }

    private void enums() {
        String how = "by the label's place";
        table.order(Kind.ENUM).emulated(how, call -> {
            List<String> labels = Types.names(call.operand(0).type());
            return IntStream.range(0, labels.size())
                    .mapToObj(place -> " WHEN STRINGTOUTF8(" + H2.text(labels.get(place)) + ") THEN " + (place + 1))
                    .collect(Collectors.joining(
                            "",
                            call.fill("CASE STRINGTOUTF8({0})"),
                            " WHEN IS NULL THEN NULL ELSE "
                                    + H2.signal(
                                            Fault.INVALID_VALUE, call.fill("'none of the labels of its enum: ' || {0}"))
                                    + " END"));
        });
        for (Aggregation function : List.of(Aggregation.MIN, Aggregation.MAX)) {
            aggregate(function, Kind.ENUM)
                    .emulated(
                            how,
                            call -> Types.names(call.operand(0).type()).stream()
                                            .map(H2::text)
                                            .collect(Collectors.joining(", ", "ARRAY[", "]["))
                                    + framed(function + "({<0}){over}").write(call) + "]");
        }
    }

    private void aggregates() {
        aggregate(Aggregation.COUNT_ROWS).natively(framed("COUNT(*){over}"));
        aggregate(Aggregation.COUNT)
                .natively(call -> framed(call.distinct() ? "COUNT(DISTINCT {=0}){over}" : "COUNT({0}){over}")
                        .write(call));
        for (Aggregation function : List.of(Aggregation.MIN, Aggregation.MAX)) {
            aggregate(function).natively(framed(function + "({0}){over}"));
            aggregate(function, TEXT).emulated(AS_BYTES, framed("UTF8TOSTRING(" + function + "({<0}){over})"));
        }
        // H2 takes a CASE that can give only NULL to have no type, in a derived table too, and will not add that up.
        aggregate(Aggregation.SUM).natively(call -> {
            String typed = call.operand(0).origin() instanceof Sql.Stored ? "{0}" : "CAST({0} AS {type})";
            return framed("CAST(SUM({distinct}" + typed + "){over} AS {type})").write(call);
        });
        aggregate(Aggregation.AVG, INTEGER, BIGINT, DECIMAL)
                .emulated("with more decimals, then rounded, since H2 rounds a tie toward zero", call -> {
                    String wide = widened(
                            call.operand(0),
                            Math.max(
                                            call.type().getScale(),
                                            Types.scale(call.operand(0).type()))
                                    + AVERAGE_GUARD);
                    return framed("CAST(AVG({distinct}CAST({0} AS " + wide + ")){over} AS {type})")
                            .write(call);
                });
        String finite = "CAST(CASE WHEN ABS({0}) < " + INFINITY + " THEN {0} END AS DOUBLE PRECISION)";
        String other = "(CASE WHEN ABS({0}) >= " + INFINITY + " THEN {0} END){over}";
        for (Aggregation function : List.of(Aggregation.SUM, Aggregation.AVG)) {
            aggregate(function, DOUBLE)
                    .emulated(
                            "infinities and NaN are added apart, since H2 refuses them",
                            framed("COALESCE(MAX" + other + " + MIN" + other + ", CAST(" + function + "({distinct}"
                                    + finite + "){over} AS {type}))"));
        }
        table.aggregates(Aggregation.spreads()).kept("it loses the digits in which large values differ");
        table.groups(Aggregation.BIT_AND, Aggregation.BIT_OR, Aggregation.BIT_XOR)
                .natively("{name}_AGG({distinct}{0})");
    }

    private CapabilityTable.Builder.Rows aggregate(Aggregation function, Kind... kinds) {
        return table.aggregate(function, kinds).recomputingFrames();
    }

    /** When a key plus a RANGE offset overflows, H2 takes the partition's end for the bound, NULLs and all. */
    private static Spelling framed(String template) {
        return call -> {
            Matcher range = NULLS_AND_RANGE.matcher(call.fill("{over}"));
            if (range.find() && !range.group(2).contains("INTERVAL")) {
                Frame frame = call.frame().orElseThrow();
                Frame.Side towardNulls = range.group(1).equals("FIRST") ? Frame.Side.PRECEDING : Frame.Side.FOLLOWING;
                Refusal.when(
                        frame.start().side() == towardNulls || frame.end().side() == towardNulls,
                        "H2 takes NULLs into a RANGE frame whose bound overflows toward them");
            }
            return call.fill(template);
        };
    }

    private void windows() {
        Stream.of(Aggregation.values())
                .filter(function -> !function.worksInGroups())
                .forEach(function -> table.window(function).natively(framed(function + "({*}){nulls}{over}")));
        table.range(INTEGER, BIGINT, DECIMAL, DOUBLE)
                .except("toward a key's NULLs")
                .natively("{1}");
        table.range(TIMESTAMP, INSTANT).except("months").natively(call -> {
            Refusal.when(!call.is(1, 0), "H2 is not sent a RANGE offset in months");
            long micros = (Long) call.operand(2).constant().orElseThrow();
            return "INTERVAL '" + BigDecimal.valueOf(micros, 6).toPlainString() + "' SECOND";
        });
    }

    private void exactNumbers() {
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES, Scalar.DIVIDE)
                .of(INTEGER, BIGINT)
                .natively(StandardSql.OPERATION);
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES, Scalar.DIVIDE)
                .of(DECIMAL)
                .natively("CAST({0} {op} {1} AS {type})");
        table.scalar(Scalar.DIVIDE, DECIMAL).emulated("with more decimals, then rounded", call -> {
            // A quotient that is not a tie is further from one than the divisor's last digit is from zero.
            int decimals = call.type().getScale() + 2 * Types.MAX_PRECISION + 1;
            return call.fill("CAST(CAST({0} AS " + widened(call.operand(0), decimals) + ") / {1} AS {type})");
        });
        table.scalar(Scalar.MOD, INTEGER, BIGINT).natively("MOD({*})");
        table.scalar(Scalar.MOD, DECIMAL).natively(call -> {
            // The result takes the divisor's type.
            String wide = "NUMERIC(" + 2 * Types.MAX_PRECISION + ", " + Types.MAX_PRECISION + ")";
            return call.fill("CAST(MOD({0}, CAST({1} AS " + wide + ")) AS {type})");
        });
        table.scalar(Scalar.NEGATE).natively("(- {0})");
        table.scalar(Scalar.ABS).natively("ABS({0})");
        table.scalar(Scalar.FINITE)
                .natively("CASE WHEN ABS({0}) >= CAST('Infinity' AS DOUBLE PRECISION) THEN CAST("
                        + H2.signal(Fault.INVALID_VALUE, "{1}") + " AS DOUBLE PRECISION) ELSE {0} END");
        DecimalGuards.addTo(table, DecimalGuards.BY_CAST);
        table.scalar(Scalar.SIGN).natively("SIGN({0})");
        table.scalar(Scalar.FLOOR).natively("CAST(FLOOR({0}) AS {type})");
        table.scalar(Scalar.CEIL).natively("CAST(CEIL({0}) AS {type})");
        table.scalar(Scalar.ROUND, DECIMAL).natively("CAST(ROUND({*}) AS {type})");
        table.scalar(Scalar.TRUNCATE, DECIMAL).natively("CAST(TRUNC({*}) AS {type})");
    }

    private void doubles() {
        String checked = "checked, since H2 gives infinity or NaN in place of an error";
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES, Scalar.DIVIDE)
                .of(DOUBLE)
                .emulated(checked, finite("({0} {op} {1})", "GREATEST(ABS({0}), ABS({1}))"));
        table.scalar(Scalar.EXP).emulated(checked, finite("EXP({0})", "{0}"));
        String negative = H2.signal(Fault.INVALID_VALUE, "'a negative number has no square root'");
        table.scalar(Scalar.SQRT).emulated(checked, "CASE WHEN {0} < 0 THEN " + negative + " ELSE SQRT({0}) END");
        table.scalars(Scalar.LN, Scalar.LOG10, Scalar.ASIN, Scalar.ACOS, Scalar.ATAN)
                .natively("{name}({0})");
        table.scalar(Scalar.RANDOM).kept("it may draw a new value for each use of one column");
    }

    private void times() {
        StandardSql.timeFields(
                table,
                "EXTRACT(%s FROM {0})",
                "YEAR QUARTER MONTH DAY DOY ISO_WEEK_YEAR ISO_WEEK ISO_DAY_OF_WEEK HOUR MINUTE");
        table.scalar(Scalar.MICROSECONDS)
                .natively("(EXTRACT(SECOND FROM {0}) * 1000000 + EXTRACT(MICROSECOND FROM {0}))");
        table.scalar(Scalar.DATE_TRUNC).natively(call -> {
            String unit = call.operand(1).constant().orElseThrow().toString().toUpperCase(Locale.ROOT);
            return call.fill("DATE_TRUNC(" + (unit.equals("WEEK") ? "ISO_WEEK" : unit) + ", {0})");
        });
        table.scalar(Scalar.BUCKET)
                .emulated(
                        "by arithmetic on microseconds",
                        "DATEADD(MICROSECOND, - MOD(MOD(DATEDIFF(MICROSECOND, {2}, {0}), {1}) + {1}, {1}), {0})");
        table.scalar(Scalar.ADD_MONTHS).natively("DATEADD(MONTH, {1}, {0})");
        table.scalar(Scalar.ADD_DAYS).natively("DATEADD(DAY, {1}, {0})");
        table.scalar(Scalar.ADD_MICROS, TIMESTAMP, INSTANT).natively("DATEADD(MICROSECOND, {1}, {0})");
        table.scalar(Scalar.DAYS_BETWEEN).natively("CAST(DATEDIFF(DAY, {1}, {0}) AS INTEGER)");
        table.scalar(Scalar.MICROS_BETWEEN).natively("DATEDIFF(MICROSECOND, {1}, {0})");
        table.scalars(Scalar.TO_LOCAL, Scalar.TO_INSTANT)
                .onlyInUtc("H2's rules for a time zone may not be the executor's")
                .natively("CAST({0} AS {type})");
    }

    private void casts() {

        table.castTo(INTEGER, BOOLEAN, BIGINT, DECIMAL).natively(StandardSql.CAST);
        table.castTo(BIGINT, INTEGER, DECIMAL).natively(StandardSql.CAST);
        table.castTo(DECIMAL, INTEGER, BIGINT, DECIMAL).natively(StandardSql.CAST);
        table.castTo(DOUBLE, INTEGER, BIGINT, DECIMAL, REAL).natively(StandardSql.CAST);
        table.castTo(BOOLEAN, INTEGER).natively(StandardSql.CAST);
        table.castTo(TEXT, INTEGER, BIGINT, DECIMAL).natively(StandardSql.CAST);
        table.castTo(TEXT, BOOLEAN).natively("CASE {0} WHEN TRUE THEN 'true' WHEN FALSE THEN 'false' END");
        table.castTo(DATE, TIMESTAMP).natively(StandardSql.CAST);
        table.castTo(TIME, TIMESTAMP).natively(StandardSql.CAST);
        table.castTo(TIMESTAMP, DATE).natively(StandardSql.CAST);
        table.castTo(INTEGER, DOUBLE)
                .emulated(
                        "through a decimal, since H2 rounds a tie upward",
                        "CAST(CAST({0} AS NUMERIC(10, 0)) AS INTEGER)");
        table.castTo(DECIMAL, DOUBLE)
                .except(
                        "to more than " + SURE_DIGITS + " digits",
                        call -> call.type().getPrecision() > SURE_DIGITS,
                        "past " + SURE_DIGITS + " digits, H2's decimal form of a double depends on its JVM")
                .natively(StandardSql.CAST);
    }

    /** The result, or an error if it is infinite although the largest operand is not. */
    private static String finite(String result, String largest) {
        return "CASE WHEN ABS(" + result + ") = " + INFINITY + " AND " + largest + " < " + INFINITY + " THEN "
                + TOO_LARGE + " ELSE " + result + " END";
    }

    private static String widened(Sql value, int decimals) {
        return "NUMERIC(" + (Types.wholeDigits(value.type()) + decimals) + ", " + decimals + ")";
    }
}
