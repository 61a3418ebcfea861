package dev.mullion.dialects.sqlite;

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
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Frame;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;

/** What SQLite computes exactly. The driver brings its own SQLite, so no row needs a minimum version. */
final class SqliteCapabilities {
    private static final String IN_JAVA = "a Java function on the connection";
    private static final String OURS = Sqlite.FUNCTION_PREFIX;

    private static final int MAX_RECOMPUTED_ROWS = 100;
    private static final String RECOMPUTED =
            "a frame that may leave out the current row and hold more than " + MAX_RECOMPUTED_ROWS + " rows";

    private final CapabilityTable.Builder table = new CapabilityTable.Builder();

    private SqliteCapabilities() {}

    static CapabilityTable table() {
        SqliteCapabilities rows = new SqliteCapabilities();
        rows.clauses();
        rows.comparisons();
        rows.aggregates();
        rows.windows();
        rows.numbers();
        rows.text();
        rows.times();
        rows.casts();
        return rows.table.build("it has no exact form of its own, and no Java function stands in for it");
    }

    private void clauses() {
        StandardSql.statements(table);
        table.clauses(
                        Clause.FULL_JOIN,
                        Clause.FULL_JOIN_ANY_CONDITION,
                        Clause.INTERSECT,
                        Clause.EXCEPT,
                        Clause.CORRELATED_DERIVED_TABLE,
                        Clause.WINDOWS,
                        Clause.GROUPS_FRAME,
                        Clause.FRAME_EXCLUSION,
                        Clause.UNUSUAL_FRAME)
                .natively();
        table.clauses(Clause.NOT_DISTINCT).natively("({0} IS {1})");
        table.clauses(
                        Clause.GROUPING_SETS,
                        Clause.INTERSECT_ALL,
                        Clause.EXCEPT_ALL,
                        Clause.DISTINCT_WINDOW,
                        Clause.IGNORE_NULLS,
                        Clause.UNNEST)
                .kept("it has no such clause");
        table.clauses(Clause.SCALAR_SUBQUERY).kept("it takes the first row and ignores the rest");
    }

    private void comparisons() {
        table.equality().natively();
        table.order().natively();
        table.order(TEXT)
                .emulated(
                        "a Java collation, except for the columns of a UTF-8 database",
                        "{0} COLLATE " + Sqlite.CODE_POINT_COLLATION);
        for (Kind kind : Kind.RICH) {
            Spelling key = call -> call.fill(OURS + "KEY({0}, ")
                    + Sqlite.text(Types.name(call.operand(0).type())) + ")";
            if (!kind.sortsAsCarried()) {
                table.order(kind)
                        .emulated(IN_JAVA, call -> key.write(call) + " COLLATE " + Sqlite.CODE_POINT_COLLATION);
            }
            if (!kind.equalsAsCarried()) {
                table.equality(kind).emulated(IN_JAVA, key);
            }
        }
        inJava(table.extremes(), StandardSql.CALL);
    }

    private void aggregates() {

        table.aggregates(Aggregation.MIN, Aggregation.MAX).natively("{name}({<0}){over}");
        table.aggregate(Aggregation.SUM, INTEGER).natively("SUM({distinct}{0}){over}");
        String sum = OURS + "SUM({distinct}{0})";
        totalInJava(Aggregation.SUM, List.of(BIGINT, DECIMAL), call -> {
            // No count of rows has more digits than a BIGINT.
            boolean fits = Types.wholeDigits(call.operand(0).type()) + Types.wholeDigits(Types.BIGINT)
                    <= Types.wholeDigits(call.type());
            String total = call.fill(sum) + over(call);
            return fits ? total : OURS + "TO_DECIMAL(" + total + call.fill(", {p}, {s})");
        });
        // With DISTINCT an aggregate may have only one argument.
        totalInJava(
                Aggregation.AVG,
                List.of(INTEGER, BIGINT, DECIMAL),
                call -> call.distinct()
                        ? call.fill(OURS + "DIVIDE_DECIMAL(" + sum + ", COUNT(DISTINCT {0}), {p}, {s})")
                        : call.fill(OURS + "AVG({0}, {s})") + over(call));
        Spelling ofDoubles = call -> call.fill(OURS + "{name}_DOUBLE({distinct}{0})") + over(call);
        Each.concat(List.of(Aggregation.SUM, Aggregation.AVG), List.of(Aggregation.spreads()))
                .forEach(function -> totalInJava(function, List.of(DOUBLE), ofDoubles));
        table.group(Aggregation.STRING_AGG).except("with DISTINCT").natively(call -> {
            Refusal.when(call.distinct(), "SQLite takes no separator with DISTINCT");
            return call.fill(
                    "group_concat({0}, {1}" + (call.fill("{order}").isEmpty() ? " ORDER BY {<0})" : "{order})"));
        });
    }

    private void totalInJava(Aggregation function, List<Kind> kinds, Spelling spelling) {
        kinds.forEach(kind -> {
            table.group(function, kind).emulated(IN_JAVA, spelling);
            table.window(function, kind).except(RECOMPUTED).emulated(IN_JAVA, spelling);
        });
    }

    /**
     * The OVER clause of a Java aggregate. The driver aborts the whole process if SQLite asks one for a running value
     * before giving it a row, which can happen only when the frame does not reach the current row. With any EXCLUDE
     * clause SQLite totals each frame afresh and asks for no running value, unless the frame is always empty.
     */
    private static String over(FeatureCall call) {
        String over = call.fill("{over}");
        Frame frame = call.frame().orElse(Frame.PARTITION);
        boolean excludes = frame.exclusion() != Frame.Exclusion.NONE;
        if (!excludes
                && frame.start().side() != Frame.Side.FOLLOWING
                && frame.end().side() != Frame.Side.PRECEDING) {
            return over;
        }
        Refusal.when(
                frame.width().orElse(1) == 0, "SQLite is not sent a total over a frame that ends before it starts");
        Refusal.when(
                frame.width().orElse(Long.MAX_VALUE) > MAX_RECOMPUTED_ROWS,
                "SQLite would total afresh, for every row, " + RECOMPUTED);
        return excludes ? over : over.substring(0, over.length() - 1) + " EXCLUDE NO OTHERS)";
    }

    private void windows() {
        StandardSql.windowFunctions(table);
        table.range(INTEGER, BIGINT)
                .except("an offset past 64 bits, or over a bigint a frame that does not reach its row")
                .natively(call -> {
                    Refusal.when(call.operand(1).kind() == DECIMAL, "SQLite would round a RANGE offset past 64 bits");
                    Refusal.when(
                            call.operand(0).kind() == BIGINT
                                    && call.frame().orElseThrow().liesToOneSide(),
                            "SQLite rounds a RANGE bound below the least BIGINT up to it");
                    return call.fill("{1}");
                });
        // An offset cannot be a function's result.
        table.range(DOUBLE)
                .natively(call -> call.operand(1).constant().orElseThrow().toString());
        table.range(DECIMAL).kept("it cannot add to a decimal");
        table.range(TIMESTAMP, INSTANT)
                .except("months", call -> !call.is(1, 0), "SQLite has no RANGE offset in months")
                .emulated("in microseconds", "{2}");
    }

    private void numbers() {
        Map.of(Scalar.PLUS, "+", Scalar.MINUS, "-", Scalar.TIMES, "*")
                .forEach((function, symbol) -> narrowed(function, "{0} " + symbol + " {1}"));
        narrowed(Scalar.DIVIDE, OURS + "DIVIDE_BIGINT({*})");
        narrowed(Scalar.NEGATE, "- {0}");
        narrowed(Scalar.ABS, "abs({0})");
        byKind(table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES, Scalar.DIVIDE, Scalar.MOD, Scalar.ABS)
                .of(BIGINT, DECIMAL, DOUBLE));
        inJava(table.scalar(Scalar.MOD, INTEGER), "MOD_BIGINT({*})");
        inJava(table.scalar(Scalar.NEGATE, BIGINT), "MINUS_BIGINT(0, {0})");
        table.scalar(Scalar.SIGN, INTEGER, BIGINT).natively("sign({0})");
        byKind(table.scalars(Scalar.NEGATE, Scalar.SIGN, Scalar.FLOOR, Scalar.CEIL)
                .of(DECIMAL, DOUBLE));
        byKind(table.scalars(Scalar.SIGNIFICANT, Scalar.UNROUNDED, Scalar.ROUND, Scalar.TRUNCATE)
                .of(DECIMAL));
        byKind(table.scalars(Scalar.FINITE, Scalar.SQRT, Scalar.EXP, Scalar.LN, Scalar.LOG10, Scalar.POWER));
        byKind(table.scalars(Scalar.SIN, Scalar.COS, Scalar.TAN, Scalar.ASIN, Scalar.ACOS, Scalar.ATAN, Scalar.ATAN2));
        table.scalar(Scalar.HEX, Kind.BINARY).natively("CASE WHEN {0} IS NOT NULL THEN hex({0}) END");
        table.scalar(Scalar.RANDOM).kept("it may draw a new value for each use of one column");
    }

    private void text() {
        table.scalar(Scalar.CONCAT).natively(StandardSql::concatenation);
        byKind(table.scalars(Scalar.LENGTH, Scalar.SUBSTRING, Scalar.LEFT, Scalar.RIGHT, Scalar.POSITION, Scalar.LIKE));
        byKind(table.scalars(Scalar.UPPER, Scalar.LOWER, Scalar.REVERSE, Scalar.REPLACE, Scalar.CODE_POINT));
        byKind(table.scalars(Scalar.TRIM, Scalar.LTRIM, Scalar.RTRIM));
    }

    private void times() {
        byKind(table.scalars(Scalar.YEAR, Scalar.QUARTER, Scalar.MONTH, Scalar.DAY, Scalar.DAY_OF_YEAR));
        byKind(table.scalars(Scalar.ISO_YEAR, Scalar.ISO_WEEK, Scalar.ISO_DAY_OF_WEEK));
        byKind(table.scalars(Scalar.HOUR, Scalar.MINUTE, Scalar.MICROSECONDS, Scalar.DATE_TRUNC, Scalar.BUCKET));
        byKind(table.scalars(Scalar.ADD_MONTHS, Scalar.ADD_DAYS, Scalar.ADD_MICROS));
        inJava(table.scalar(Scalar.ADD_MICROS, TIMESTAMP, INSTANT), "PLUS_BIGINT({*})");
        narrowed(Scalar.DAYS_BETWEEN, "{0} - {1}");
        inJava(table.scalar(Scalar.MICROS_BETWEEN), "MINUS_BIGINT({*})");
        table.scalars(Scalar.TO_LOCAL, Scalar.TO_INSTANT)
                .onlyInUtc("SQLite knows no time zones, and the JVM's rules may not be the executor's")
                .natively("{0}");
    }

    private void casts() {
        table.castTo(BIGINT, INTEGER).natively("{0}");
        table.castTo(INTEGER, BOOLEAN).natively("{0}");
        table.castTo(DOUBLE, REAL).natively("{0}");
        table.castTo(BOOLEAN, INTEGER).natively("({0} <> 0)");
        table.castTo(DOUBLE, INTEGER, BIGINT).natively("CAST({0} AS REAL)");
        table.castTo(TEXT, INTEGER, BIGINT).natively("CAST({0} AS TEXT)");
        table.castTo(TEXT, BOOLEAN).natively("CASE {0} WHEN 1 THEN 'true' WHEN 0 THEN 'false' END");
        table.castTo(TEXT, DECIMAL)
                .emulated(
                        IN_JAVA,
                        call -> call.fill(OURS + "DECIMAL_TEXT({0}, "
                                + call.operand(0).type().getScale() + ")"));
        inJava(table.castTo(INTEGER, BIGINT, DECIMAL, REAL, DOUBLE), "TO_INTEGER({0})");
        inJava(table.castTo(BIGINT, DECIMAL, REAL, DOUBLE), "TO_BIGINT({0})");
        inJava(table.castTo(DECIMAL, INTEGER, BIGINT, DECIMAL, DOUBLE), "TO_DECIMAL({0}, {p}, {s})");
        inJava(table.castTo(DOUBLE, DECIMAL), "TO_DOUBLE({0})");
        inJava(table.castTo(DATE, TIMESTAMP), "TO_DATE({0})");
        inJava(table.castTo(TIME, TIMESTAMP), "TO_TIME({0})");
        inJava(table.castTo(TIMESTAMP, DATE), "TO_TIMESTAMP({0})");
    }

    /** 32-bit operands cannot overflow SQLite's 64 bits, so only the result needs a check. */
    private void narrowed(Scalar function, String template) {
        inJava(table.scalar(function, function.kinds().get(0)), "TO_INTEGER(" + template + ")");
    }

    private static void byKind(CapabilityTable.Builder.Rows rows) {
        rows.emulated(IN_JAVA, call -> {
            Kind kind = call.operand(0).kind();
            return call.fill(OURS + "{name}_" + kind + (kind == DECIMAL ? "({*}, {p}, {s})" : "({*})"));
        });
    }

    private static void inJava(CapabilityTable.Builder.Rows rows, String call) {
        rows.emulated(IN_JAVA, OURS + call);
    }
}
