package dev.mullion.dialects.duckdb;

import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INSTANT;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.TIMESTAMP;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.type.Kind;
import java.util.List;
import java.util.stream.Stream;

/** DuckDB's aggregates, window functions and RANGE offsets. */
final class DuckDbAggregates {
    private static final String CENTRED = "leading digits that all values share are taken off first";
    private static final String OF_PAIRS = " FILTER (WHERE {0} IS NOT NULL AND {1} IS NOT NULL){over}";
    private static final String NAN = "CAST('NaN' AS DOUBLE)";

    /** Its own spread of one value is 0, whatever that is. */
    private static final String NAN_UNLESS_FINITE = " + (0 * MIN({0}){over} + 0 * MAX({0}){over})";

    /** Moves a value by part of the step between two FLOATs. */
    private static final String NUDGE = " * 1.00000003e0";

    private DuckDbAggregates() {}

    static void addTo(CapabilityTable.Builder table) {
        aggregates(table);
        DuckDbLists.addTo(table);
        table.windows(Aggregation.ranks()).natively("{name}({*}{nulls}){over}");
        table.windows(Aggregation.picks()).natively("{name}({*}{nulls}){over}");
        // A bound is computed in the offset's type, and must not overflow beside an extreme key.
        table.range(INTEGER)
                .natively(call ->
                        call.fill(call.operand(1).kind() == INTEGER ? "CAST({1} AS BIGINT)" : "CAST({1} AS HUGEINT)"));
        table.range(BIGINT).natively("CAST({1} AS HUGEINT)");
        table.range(DECIMAL, DOUBLE).natively("{1}");
        // It takes the constants for a month and for 30 days for one, so months must not become a constant.
        table.range(TIMESTAMP, INSTANT)
                .natively(call -> call.fill(
                        StandardSql.constant(call, 1).equals(0)
                                ? "to_microseconds({2})"
                                : "(to_months(CASE WHEN isinf({0}) THEN 0 ELSE {1} END) + to_microseconds({2}))"));
    }

    private static void aggregates(CapabilityTable.Builder table) {
        table.aggregate(Aggregation.COUNT_ROWS).natively("COUNT(*){over}");
        table.aggregates(Aggregation.COUNT, Aggregation.SUM).natively("{name}({distinct}{0}){over}");
        table.aggregate(Aggregation.SUM, INTEGER, BIGINT).natively("CAST(SUM({distinct}{0}){over} AS {type})");
        table.aggregate(Aggregation.MIN).natively("MIN({0}){over}");
        table.aggregate(Aggregation.MAX).natively("MAX({0}){over}");
        table.aggregate(Aggregation.AVG, DOUBLE).natively("AVG({distinct}{0}){over}");
        table.aggregate(Aggregation.AVG, INTEGER, BIGINT, DECIMAL)
                .emulated("SUM divided exactly by COUNT, since its AVG is a double", DuckDbDecimals::average);
        for (Aggregation function : Aggregation.spreads()) {
            String cases = centred(function, "{0}") + " ELSE " + function + "({distinct}{0})";
            table.group(function).emulated(CENTRED, "(CASE " + cases + " END" + NAN_UNLESS_FINITE + ")");
            table.window(function).emulated(CENTRED, spreadOfFrame(function));
        }
        table.aggregate(Aggregation.QUANTILE).natively("quantile_cont({distinct}{0}, {1}){over}");
        Stream.of(Aggregation.COVAR_POP, Aggregation.COVAR_SAMP, Aggregation.CORR)
                .forEach(function -> table.aggregate(function).emulated(CENTRED, paired(function)));
        table.aggregates(Aggregation.BIT_AND, Aggregation.BIT_OR, Aggregation.BIT_XOR)
                .natively("{name}({distinct}{0}){over}");
        String ties = "the value is compared too, since its own takes any row of a tie";
        table.aggregate(Aggregation.ARG_MAX, Kind.values()).emulated(ties, call -> picked(call, "MAX", "NOT NULL"));
        table.aggregate(Aggregation.ARG_MIN, Kind.values()).emulated(ties, call -> picked(call, "MIN", "NULL"));
        // In a correlated subquery, the total of no rows comes with NULL for it.
        table.group(Aggregation.GROUPING).natively("CAST(COALESCE(GROUPING({0}), 1) AS INTEGER)");
    }

    private static String picked(FeatureCall call, String extreme, String preferred) {
        String key = call.operand(1).kind().sortsAsCarried() ? "" : ", k := {<1}";
        return call.fill("struct_extract(" + extreme + "(struct_pack(b := {<0}, n := {1} IS " + preferred + key
                + ", v := {1})) FILTER (WHERE {0} IS NOT NULL){over}, 'v')");
    }

    /**
     * DuckDB's running mean loses the digits in which close, large values differ. When all of them round to one FLOAT,
     * subtracting that is exact and leaves the spread as it is.
     */
    private static String centred(Aggregation function, String rounded) {
        String leading = leading(rounded);
        return "WHEN VAR_POP(0 * {0} + " + leading + "){over} = 0 THEN " + function + "({distinct}{0} - " + leading
                + "){over}";
    }

    /**
     * Close values that lie astride a step between two FLOATs share one when they are first moved by part of a step.
     * Merging partial means can leave a trace of spread among equal values, so those give exactly 0.
     */
    private static String spreadOfFrame(Aggregation function) {
        return "(CASE " + centred(function, "{0}") + " " + centred(function, "{0}" + NUDGE) + " ELSE " + function
                + "({distinct}{0}){over} END * CAST(MIN({0}){over} < MAX({0}){over} AS INTEGER)" + NAN_UNLESS_FINITE
                + ")";
    }

    /** Each of the two arguments is centred as for a spread, if it can be. Its own CORR fails on an infinity. */
    private static String paired(Aggregation function) {
        String finite = "isfinite({0}) AND isfinite({1})";
        String flat = function == Aggregation.CORR ? NAN : "0";
        StringBuilder text = new StringBuilder("CASE WHEN COUNT(*)" + OF_PAIRS + " = 0 THEN NULL");
        if (function != Aggregation.COVAR_POP) {
            text.append(" WHEN COUNT({distinct}struct_pack(x := {0}, y := {1}))" + OF_PAIRS + " = 1 THEN NULL");
        }
        text.append(" WHEN NOT bool_and(" + finite + ")" + OF_PAIRS + " THEN " + NAN);
        text.append(" WHEN " + constant("{0}") + " OR " + constant("{1}") + " THEN " + flat);
        for (Centring x : Centring.of("{0}")) {
            for (Centring y : Centring.of("{1}")) {
                text.append(" WHEN " + x.possible() + " AND " + y.possible() + " THEN " + function + "({distinct}"
                        + x.value() + ", " + y.value() + ") FILTER (WHERE " + finite + "){over}");
            }
        }
        return text + " END";
    }

    private static String constant(String value) {
        return "MIN(" + value + ")" + OF_PAIRS + " = MAX(" + value + ")" + OF_PAIRS;
    }

    private static String leading(String value) {
        return "COALESCE(TRY_CAST(" + value + " AS FLOAT), 0)";
    }

    /** A value less something that is the same in every row, if the condition holds. */
    private record Centring(String possible, String value) {
        /** The best first; the last takes nothing off, and is always possible. */
        static List<Centring> of(String value) {
            return List.of(
                    less(value, leading(value)), less(value, leading(value + NUDGE)), new Centring("TRUE", value));
        }

        private static Centring less(String value, String shared) {
            return new Centring(constant(shared), value + " - " + shared);
        }
    }
}
