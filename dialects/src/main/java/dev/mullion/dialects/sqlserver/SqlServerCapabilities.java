package dev.mullion.dialects.sqlserver;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.BINARY;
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
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.standard.BoundedDecimals;
import dev.mullion.dialects.standard.DecimalGuards;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What SQL Server is expected to compute exactly; no test runs it on a server. Version 11 is SQL Server 2012. */
final class SqlServerCapabilities {
    private static final BoundedDecimals DECIMALS =
            new BoundedDecimals("SQL Server", Types.MAX_PRECISION, "CAST(%s AS {type})");

    private static final String LONG_TEXT = "CAST({0} AS NVARCHAR(MAX))";
    private static final String UTF8 = "Latin1_General_100_BIN2_UTF8";

    /** What a concatenation's operands are given. Text that has one explicit collation may not be given another. */
    private static final String COLLATED = " COLLATE DATABASE_DEFAULT";

    /** The whole digits that an average's sum has beyond its argument's; past them it is an overflow, never wrong. */
    private static final int ROW_DIGITS = 8;

    private static final int MOST_GUARD_DIGITS = 10;

    private final CapabilityTable.Builder table = new CapabilityTable.Builder();

    private SqlServerCapabilities() {}

    static CapabilityTable table() {
        SqlServerCapabilities rows = new SqlServerCapabilities();
        rows.clauses();
        rows.comparisons();
        rows.aggregates();
        rows.windows();
        rows.numbers();
        rows.textAndTimes();
        rows.casts();
        return rows.table.build();
    }

    private void clauses() {
        StandardSql.statements(table);
        table.clauses(
                        Clause.FULL_JOIN,
                        Clause.FULL_JOIN_ANY_CONDITION,
                        Clause.GROUPING_SETS,
                        Clause.INTERSECT,
                        Clause.EXCEPT,
                        Clause.CORRELATED_DERIVED_TABLE)
                .natively();
        table.clauses(Clause.LIMIT, Clause.WINDOWS).since(11, 0).natively();

        table.clauses(Clause.NOT_DISTINCT).since(16, 0).natively();
        table.clauses(Clause.IGNORE_NULLS).kept("early builds of SQL Server 2022 give wrong answers for it");
        table.clauses(
                        Clause.INTERSECT_ALL,
                        Clause.EXCEPT_ALL,
                        Clause.GROUPS_FRAME,
                        Clause.FRAME_EXCLUSION,
                        Clause.UNUSUAL_FRAME,
                        Clause.DISTINCT_WINDOW,
                        Clause.UNNEST)
                .kept("it has no such clause");
    }

    private void comparisons() {
        table.equality().natively();
        table.order().natively();
        table.equality(TEXT)
                .emulated(
                        "as bytes with an end mark, since every collation ignores trailing spaces",
                        "CAST(" + LONG_TEXT + " + N'.' AS VARBINARY(MAX))");
        // BIN2 alone orders UTF-16 units. Padding is below every hex digit, so a prefix comes first.
        table.order(TEXT)
                .since(15, 0)
                .except("of a concatenation")
                .emulated("as the hex of its UTF-8 bytes", SqlServerCapabilities::orderKey);
        table.equality(BINARY).kept("it ignores trailing zero bytes");
        table.order(BINARY).kept("it ignores trailing zero bytes");
    }

    private static String orderKey(FeatureCall call) {
        Refusal.when(
                call.operand(0).text().contains(COLLATED),
                "SQL Server cannot give a concatenation the second collation that would order it");
        return call.fill("CONVERT(VARCHAR(MAX), CAST(CAST(" + LONG_TEXT + " COLLATE " + UTF8
                + " AS VARCHAR(MAX)) AS VARBINARY(MAX)), 2) COLLATE Latin1_General_100_BIN2");
    }

    private void aggregates() {
        table.aggregate(Aggregation.COUNT_ROWS).natively(framed("COUNT_BIG(*){over}"));
        table.aggregate(Aggregation.COUNT)
                .natively(framed(
                        call -> call.fill(call.distinct() ? "COUNT_BIG(DISTINCT {=0})" : "COUNT_BIG({0}){over}")));
        table.aggregates(Aggregation.MIN, Aggregation.MAX).recomputingFrames().natively(framed("{name}({0}){over}"));
        table.aggregates(Aggregation.MIN, Aggregation.MAX)
                .of(BOOLEAN)
                .recomputingFrames()
                .emulated("as an integer", framed("CAST({name}(CAST({0} AS INT)){over} AS BIT)"));
        table.aggregates(Aggregation.MIN, Aggregation.MAX).of(TEXT, BINARY).kept("its own order ignores padding");
        StandardSql.narrowSums(table, SqlServerCapabilities::framed);
        table.aggregate(Aggregation.SUM, DECIMAL).natively(framed("SUM({distinct}{0}){over}"));
        table.aggregate(Aggregation.AVG, INTEGER, BIGINT, DECIMAL)
                .except("of more than 19 whole digits")
                .emulated("with more decimals, then rounded, since it cuts", framed(SqlServerCapabilities::average));

        table.group(Aggregation.GROUPING).natively("CAST(GROUPING({0}) AS INT)");
    }

    private static String average(FeatureCall call) {
        DecimalGuards.requireNoCoarser("SQL Server", call);
        int whole = Types.wholeDigits(call.operand(0).type()) + ROW_DIGITS;
        int scale = call.type().getScale();
        DECIMALS.require(whole + scale + 1);
        int decimals = Math.min(scale + MOST_GUARD_DIGITS, Types.MAX_PRECISION - whole);
        return call.fill("CAST(AVG({distinct}CAST({0} AS DECIMAL(38, " + decimals + "))){over} AS {type})");
    }

    private void windows() {
        table.windows(
                        Aggregation.ROW_NUMBER,
                        Aggregation.RANK,
                        Aggregation.DENSE_RANK,
                        Aggregation.NTILE,
                        Aggregation.PERCENT_RANK)
                .natively("{name}({*}){over}");
        table.window(Aggregation.CUME_DIST).natively(call -> {
            requireShortKeys(call);
            return call.fill("CUME_DIST(){over}");
        });
        for (Aggregation function : List.of(Aggregation.LAG, Aggregation.LEAD)) {
            // The default is converted to the value's type, which could cut it.
            table.window(function)
                    .natively(call -> call.fill(function
                            + (call.operands().size() > 2 ? "(CAST({0} AS {type}), {1}, {2})" : "({*})") + "{over}"));
        }
        table.windows(Aggregation.FIRST_VALUE, Aggregation.LAST_VALUE).natively(framed("{name}({0}){over}"));
        table.window(Aggregation.NTH_VALUE).kept("it has no such function");
        table.range().kept("its RANGE takes no offset");
    }

    private static Spelling framed(String template) {
        return framed(call -> call.fill(template));
    }

    private static Spelling framed(Spelling spelling) {
        return call -> {
            call.frame().ifPresent(frame -> {
                Refusal.when(frame.width().orElse(1) == 0, "SQL Server is not sent a frame that ends before it starts");
                if (frame.unit() == Frame.Unit.RANGE) {
                    requireShortKeys(call);
                }
            });
            return spelling.write(call);
        };
    }

    private static void requireShortKeys(FeatureCall call) {
        Refusal.when(
                call.fill("{over}").contains(UTF8),
                "SQL Server limits the sort key of a RANGE frame to 900 bytes, which text could pass");
    }

    private void numbers() {
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES, Scalar.DIVIDE)
                .of(INTEGER, BIGINT, DOUBLE)
                .natively(StandardSql.OPERATION);
        DECIMALS.addTo(table);
        table.scalar(Scalar.DIVIDE, DECIMAL)
                .except("where the quotient could pass 38 digits")
                .emulated("with more decimals, then rounded", SqlServerCapabilities::divide);
        table.scalar(Scalar.MOD, INTEGER, BIGINT).natively("({0} % {1})");
        table.scalar(Scalar.NEGATE).natively("(- {0})");
        table.scalar(Scalar.ABS, INTEGER, BIGINT, DOUBLE).natively("ABS({0})");
        table.scalar(Scalar.FINITE).emulated("nothing is checked, since its doubles are all finite", "{0}");
        table.scalar(Scalar.ABS, DECIMAL).natively("CAST(ABS({0}) AS {type})");
        table.scalar(Scalar.SIGN, INTEGER, BIGINT, DOUBLE).natively("CAST(SIGN({0}) AS INT)");
        table.scalar(Scalar.FLOOR).natively("CAST(FLOOR({0}) AS {type})");
        table.scalar(Scalar.CEIL).natively("CAST(CEILING({0}) AS {type})");
        table.scalar(Scalar.LN).natively("LOG({0})");
        table.scalars(
                        Scalar.SQRT,
                        Scalar.EXP,
                        Scalar.LOG10,
                        Scalar.SIN,
                        Scalar.COS,
                        Scalar.TAN,
                        Scalar.ASIN,
                        Scalar.ACOS,
                        Scalar.ATAN)
                .natively("{name}({0})");
        table.scalar(Scalar.RANDOM).kept("its RAND is the same in every row");
    }

    /** A quotient has the dividend's decimals, the divisor's digits and one more, as long as it stays within 38. */
    private static String divide(FeatureCall call) {
        int scale = call.type().getScale();
        int dividend = Types.wholeDigits(call.operand(0).type()) + scale;
        DECIMALS.require(dividend + call.operand(1).type().getScale() + BoundedDecimals.precision(call, 1) + 1);
        return call.fill("CAST(CAST({0} AS DECIMAL(" + dividend + ", " + scale + ")) / {1} AS {type})");
    }

    private void textAndTimes() {
        table.scalar(Scalar.CONCAT)
                .emulated(
                        "as long text under one collation, or it cuts the result",
                        call -> call.operands().stream()
                                .map(operand -> "CAST(" + operand.text() + " AS NVARCHAR(MAX))"
                                        + (operand.text().contains(COLLATED) ? "" : COLLATED))
                                .collect(Collectors.joining(" + ", "(", ")")));
        table.scalars(
                        Scalar.LIKE,
                        Scalar.UPPER,
                        Scalar.LOWER,
                        Scalar.LENGTH,
                        Scalar.SUBSTRING,
                        Scalar.POSITION,
                        Scalar.REPLACE)
                .kept("its answer depends on the collation");
        StandardSql.timeFields(table, "DATEPART(%s, {0})", "YEAR QUARTER MONTH DAY DAYOFYEAR - ISO_WEEK - HOUR MINUTE");
        table.scalar(Scalar.ADD_MONTHS).natively("DATEADD(MONTH, {1}, {0})");
        table.scalar(Scalar.ADD_DAYS).natively("DATEADD(DAY, {1}, {0})");
        table.scalar(Scalar.DAYS_BETWEEN).natively("DATEDIFF(DAY, {1}, {0})");
        table.scalar(Scalar.MICROS_BETWEEN).since(13, 0).natively("DATEDIFF_BIG(MICROSECOND, {1}, {0})");
        table.scalar(Scalar.MICROS_BETWEEN, INSTANT)
                .since(13, 0)
                .emulated(
                        "in UTC, since it may ignore the offsets",
                        "DATEDIFF_BIG(MICROSECOND, SWITCHOFFSET({1}, '+00:00'), SWITCHOFFSET({0}, '+00:00'))");
        table.scalar(Scalar.DATE_TRUNC).since(16, 0).natively(call -> {
            String unit = call.operand(1).constant().orElseThrow().toString().toUpperCase(Locale.ROOT);
            return call.fill("DATETRUNC(" + (unit.equals("WEEK") ? "ISO_WEEK" : unit) + ", {0})");
        });
    }

    private void casts() {

        table.castTo(INTEGER, BOOLEAN, BIGINT).natively(StandardSql.CAST);
        table.castTo(BIGINT, INTEGER).natively(StandardSql.CAST);
        table.castTo(BOOLEAN, INTEGER).natively(StandardSql.CAST);
        table.castTo(DOUBLE, INTEGER, BIGINT, REAL).natively(StandardSql.CAST);
        table.castTo(TEXT, INTEGER, BIGINT).natively(StandardSql.CAST);
        table.castTo(DATE, TIMESTAMP).natively(StandardSql.CAST);
        table.castTo(TIME, TIMESTAMP).natively(StandardSql.CAST);
        table.castTo(TIMESTAMP, DATE).natively(StandardSql.CAST);
        Stream.of(INTEGER, BIGINT)
                .forEach(kind -> table.castTo(kind, DECIMAL)
                        .emulated("rounded first, since it cuts", "CAST(CAST({0} AS DECIMAL(38, 0)) AS {type})"));
    }
}
