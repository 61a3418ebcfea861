package dev.mullion.dialects.db2;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.BINARY;
import static dev.mullion.plan.type.Kind.BOOLEAN;
import static dev.mullion.plan.type.Kind.DATE;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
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
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Types;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** What Db2 is expected to compute exactly; no test runs it on a server. */
final class Db2Capabilities {
    /** A cast to fewer decimals cuts them. */
    static final BoundedDecimals DECIMALS =
            new BoundedDecimals("Db2", Db2.MAX_DIGITS, "CAST(ROUND(%s, {s}) AS {type})");

    /** The whole digits that a sum must have beyond its argument's; past them it is an overflow, never wrong. */
    private static final int ROW_DIGITS = 8;

    private final CapabilityTable.Builder table = new CapabilityTable.Builder();

    private Db2Capabilities() {}

    static CapabilityTable table() {
        Db2Capabilities rows = new Db2Capabilities();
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
                        Clause.GROUPING_SETS,
                        Clause.INTERSECT,
                        Clause.INTERSECT_ALL,
                        Clause.EXCEPT,
                        Clause.EXCEPT_ALL,
                        Clause.WINDOWS)
                .natively();
        table.clauses(Clause.LIMIT, Clause.NOT_DISTINCT).since(11, 1).natively();
        table.clauses(Clause.GROUPS_FRAME, Clause.FRAME_EXCLUSION, Clause.UNUSUAL_FRAME, Clause.UNNEST)
                .kept("it has no such clause");
        table.clauses(Clause.DISTINCT_WINDOW).kept("it takes DISTINCT only in a window with no ORDER BY");
        table.clauses(Clause.IGNORE_NULLS).kept("it takes it only as an argument, after a default");
        table.clauses(Clause.CORRELATED_DERIVED_TABLE).kept("it would need the keyword LATERAL");
        table.clauses(Clause.SUBQUERY_IN_OUTER_JOIN, Clause.FULL_JOIN_ANY_CONDITION)
                .kept("it restricts an outer join's condition");
    }

    private void comparisons() {
        table.equality().natively();
        table.order().natively();
        String bytes = "as bytes, since it pads text with spaces and follows the database's collation";
        table.equality(TEXT).since(11, 1).emulated(bytes, "VARBINARY({0})");
        table.order(TEXT).since(11, 1).emulated(bytes, "VARBINARY({0})");
    }

    private void aggregates() {
        table.aggregate(Aggregation.COUNT_ROWS).natively(framed("CAST(COUNT_BIG(*){over} AS BIGINT)"));
        table.aggregate(Aggregation.COUNT)
                .natively(framed(call -> call.fill(
                        "CAST(COUNT_BIG(" + (call.distinct() ? "DISTINCT {=0}" : "{0}") + "){over} AS BIGINT)")));
        table.aggregates(Aggregation.MIN, Aggregation.MAX).recomputingFrames().natively(framed("{name}({0}){over}"));
        table.aggregates(Aggregation.MIN, Aggregation.MAX).of(TEXT).kept("its own order pads text with spaces");
        StandardSql.narrowSums(table, Db2Capabilities::framed);
        table.aggregate(Aggregation.SUM, DECIMAL)
                .except("of more than 23 digits")
                .natively(framed(call -> {
                    DECIMALS.require(BoundedDecimals.precision(call, 0) + ROW_DIGITS);
                    return call.fill("SUM({distinct}{0}){over}");
                }));
        table.aggregate(Aggregation.AVG, INTEGER, BIGINT, DECIMAL)
                .except("of more than 23 digits, or 20 whole ones")
                .emulated("of a decimal, then rounded, since it cuts", framed(Db2Capabilities::average));

        table.group(Aggregation.GROUPING).natively("CAST(GROUPING({0}) AS INTEGER)");
    }

    /**
     * The average of a DECIMAL(p, s) has 31 - p + s decimals, and its sum must fit that type too. So the argument gets
     * every whole digit that leaves one decimal to round by.
     */
    private static String average(FeatureCall call) {
        DecimalGuards.requireNoCoarser("Db2", call);
        RelDataType type = call.operand(0).type();
        int decimals = call.type().getScale() + 1;
        DECIMALS.require(BoundedDecimals.precision(call, 0) + ROW_DIGITS);
        DECIMALS.require(Types.wholeDigits(type) + decimals);
        int precision = Db2.MAX_DIGITS - decimals + Types.scale(type);
        String average = "AVG({distinct}CAST({0} AS DECIMAL(" + precision + ", " + Types.scale(type) + "))){over}";
        return DECIMALS.rounded(call, average, decimals);
    }

    private void windows() {
        table.windows(Aggregation.ROW_NUMBER, Aggregation.RANK, Aggregation.DENSE_RANK)
                .natively("{name}(){over}");
        table.window(Aggregation.NTILE).since(11, 5).natively("NTILE({0}){over}");
        table.windows(Aggregation.PERCENT_RANK, Aggregation.CUME_DIST)
                .since(11, 5)
                .natively("CAST({name}(){over} AS DOUBLE)");
        table.windows(Aggregation.LAG, Aggregation.LEAD)
                .except("an offset of 0, or a default for text, bytes or a timestamp")
                .natively(call -> {
                    boolean sized = Set.of(TEXT, BINARY, TIMESTAMP)
                            .contains(call.operand(0).kind());
                    Refusal.when(
                            call.is(1, 0) || (sized && call.operands().size() > 2),
                            "Db2 needs a positive offset, and would cut a default to the column's length");
                    return call.fill("{name}({*}){over}");
                });
        table.windows(Aggregation.FIRST_VALUE, Aggregation.LAST_VALUE).natively(framed("{name}({0}){over}"));
        table.window(Aggregation.NTH_VALUE).since(11, 5).natively(framed("NTH_VALUE({*}){over}"));
        table.range().kept("a bound beside an extreme key could overflow");
    }

    private static Spelling framed(String template) {
        return framed(call -> call.fill(template));
    }

    private static Spelling framed(Spelling spelling) {
        return call -> {
            Refusal.when(
                    call.frame().filter(frame -> frame.width().orElse(1) == 0).isPresent(),
                    "Db2 is not sent a frame that ends before it starts");
            return spelling.write(call);
        };
    }

    private void numbers() {
        table.scalars(Scalar.PLUS, Scalar.MINUS, Scalar.TIMES, Scalar.DIVIDE)
                .of(INTEGER, BIGINT, DOUBLE)
                .natively(StandardSql.OPERATION);
        DECIMALS.addTo(table);
        // A quotient has all the decimals that its greatest value leaves of 31 digits. With as many to spare as the
        // divisor has digits, it rounds to the same whether Db2 cuts or rounds the last.
        table.scalar(Scalar.DIVIDE, DECIMAL)
                .except("where the quotient could pass 31 digits")
                .emulated("with more decimals, then rounded", call -> {
                    int whole = Types.wholeDigits(call.operand(0).type())
                            + call.operand(1).type().getScale();
                    DECIMALS.require(whole + call.type().getScale() + BoundedDecimals.precision(call, 1));
                    return DECIMALS.rounded(call, "{0} / {1}", Db2.MAX_DIGITS - whole);
                });
        table.scalar(Scalar.NEGATE).natively("(- {0})");
        table.scalar(Scalar.ABS).natively("ABS({0})");
        table.scalar(Scalar.SIGN, INTEGER, BIGINT, DOUBLE).natively("CAST(SIGN({0}) AS INTEGER)");
        table.scalar(Scalar.FLOOR).natively("CAST(FLOOR({0}) AS {type})");
        table.scalar(Scalar.CEIL).natively("CAST(CEILING({0}) AS {type})");
    }

    private void textAndTimes() {
        table.scalar(Scalar.LENGTH).natively("CHARACTER_LENGTH({0}, CODEUNITS32)");
        table.scalar(Scalar.CONCAT).kept("a long result becomes a type that it cannot compare");
        table.scalars(Scalar.LIKE, Scalar.POSITION, Scalar.REPLACE).kept("its answer depends on the collation");
        StandardSql.timeFields(
                table, "%s({0})", "YEAR QUARTER MONTH DAY DAYOFYEAR - WEEK_ISO DAYOFWEEK_ISO HOUR MINUTE");
        table.scalar(Scalar.ADD_DAYS).natively("({0} + {1} DAYS)");
        table.scalar(Scalar.ADD_MONTHS).natively("({0} + {1} MONTHS)");
        table.scalar(Scalar.DAYS_BETWEEN).natively("(DAYS({0}) - DAYS({1}))");
    }

    private void casts() {

        table.castTo(INTEGER, BOOLEAN, BIGINT).natively(StandardSql.CAST);
        table.castTo(BIGINT, INTEGER).natively(StandardSql.CAST);
        table.castTo(DOUBLE, INTEGER, BIGINT, REAL).natively(StandardSql.CAST);
        table.castTo(DATE, TIMESTAMP).natively(StandardSql.CAST);
        table.castTo(TIMESTAMP, DATE).natively(StandardSql.CAST);
        table.castTo(TIME, TIMESTAMP).kept("its TIME has no fraction of a second");
        Stream.of(INTEGER, BIGINT)
                .forEach(kind -> table.castTo(kind, DECIMAL)
                        .emulated("rounded first, since it cuts", "CAST(ROUND({0}, 0) AS {type})"));
    }
}
