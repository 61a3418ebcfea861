package dev.mullion.dialects.trino;

import static dev.mullion.dialects.trino.TrinoOperands.once;
import static dev.mullion.plan.type.Kind.BIGINT;
import static dev.mullion.plan.type.Kind.DECIMAL;
import static dev.mullion.plan.type.Kind.DOUBLE;
import static dev.mullion.plan.type.Kind.INTEGER;
import static dev.mullion.plan.type.Kind.REAL;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Form;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** What Trino computes exactly. */
final class TrinoCapabilities {
    /** Adding zero makes the two zeros one, and every NaN gives the same bits. */
    private static final String BITS = "from_big_endian_64(to_ieee754_64({0} + 0e0))";

    private static final String BY_BITS = "by its bits, since NaN equals nothing there";

    private final CapabilityTable.Builder table = new CapabilityTable.Builder();

    private TrinoCapabilities() {}

    static CapabilityTable table() {
        TrinoCapabilities rows = new TrinoCapabilities();
        for (Kind kind : Kind.PLAIN) {
            rows.table.castTo(kind).kept("it reads and writes such values in its own way");
            rows.table.tryCastTo(kind).kept("it reads and writes such values in its own way");
        }
        rows.clauses();
        rows.comparisons();
        rows.aggregates();
        rows.windows();
        TrinoNumbers.addTo(rows.table);
        TrinoText.addTo(rows.table);
        TrinoTimes.addTo(rows.table);
        return rows.table.build();
    }

    private void clauses() {
        StandardSql.statements(table);
        table.clauses(
                        Clause.NOT_DISTINCT,
                        Clause.FULL_JOIN,
                        Clause.FULL_JOIN_ANY_CONDITION,
                        Clause.GROUPING_SETS,
                        Clause.INTERSECT,
                        Clause.INTERSECT_ALL,
                        Clause.EXCEPT,
                        Clause.EXCEPT_ALL,
                        Clause.WINDOWS,
                        Clause.GROUPS_FRAME,
                        Clause.IGNORE_NULLS)
                .natively();
        table.clauses(Clause.FRAME_EXCLUSION, Clause.DISTINCT_WINDOW).kept("it has no such clause");
        table.clauses(Clause.UNUSUAL_FRAME).kept("it refuses some such frames");
        table.clauses(Clause.CORRELATED_DERIVED_TABLE, Clause.SUBQUERY_IN_OUTER_JOIN)
                .kept("it cannot turn every such subquery into a join");
        table.clauses(Clause.UNNEST).kept("it writes the elements of a JSON array in its own way");
    }

    private void comparisons() {
        table.equality().natively();
        table.order().natively();
        table.equality(REAL, DOUBLE).emulated(BY_BITS, BITS);
        table.order(REAL, DOUBLE)
                .emulated(
                        BY_BITS,
                        once("bitwise_xor(" + BITS + ", CASE WHEN {0} < 0 THEN " + Long.MAX_VALUE + " ELSE 0 END)"));
        Map.of(Form.GREATEST, "array_max", Form.LEAST, "array_min").forEach((form, function) -> {
            table.extreme(form)
                    .emulated(
                            "of the operands that are not NULL",
                            function + "(filter(ARRAY[{*}], _v -> _v IS NOT NULL))");
            table.extreme(form, REAL, DOUBLE).kept("NaN is not its greatest number");
        });
    }

    private void aggregates() {
        table.group(Aggregation.COUNT).natively("COUNT({distinct}{0})");
        for (boolean windowed : new boolean[] {false, true}) {
            BiFunction<Aggregation, Kind, CapabilityTable.Builder.Rows> rows = (function, kind) ->
                    windowed ? table.window(function, kind).recomputingFrames() : table.group(function, kind);
            for (Kind kind : List.of(INTEGER, BIGINT, DECIMAL)) {
                rows.apply(Aggregation.SUM, kind).natively(call -> call.fill(sum(kind)));
                rows.apply(Aggregation.AVG, kind)
                        .except("from version " + TrinoNumbers.DROPS_DECIMALS)
                        .emulated(
                                "SUM divided by COUNT, since its AVG has too few decimals", TrinoCapabilities::average);
            }
            for (Aggregation function : List.of(Aggregation.MIN, Aggregation.MAX)) {
                for (Kind kind : Kind.PLAIN) {
                    if (kind.isFloating()) {
                        rows.apply(function, kind).emulated(BY_BITS, function + "_by({0}, {<0}){over}");
                    } else {
                        rows.apply(function, kind).natively(function + "({0}){over}");
                    }
                }
            }
            rows.apply(Aggregation.BIT_AND, BIGINT).natively("bitwise_and_agg({0}){over}");
            rows.apply(Aggregation.BIT_OR, BIGINT).natively("bitwise_or_agg({0}){over}");
        }
        // It takes the values that leave a frame out of this sum, which is exact.
        table.window(Aggregation.SUM, INTEGER).natively(sum(INTEGER));
        table.group(Aggregation.SUM, DOUBLE).natively("SUM({distinct}{0})");
        table.group(Aggregation.AVG, DOUBLE).natively("AVG({distinct}{0})");
        Stream.of(Aggregation.spreads()).forEach(function -> {
            table.group(function)
                    .emulated("leading digits that all values share are taken off first", spread(function));
            table.window(function).kept("it loses the digits in which large values differ");
        });
        table.group(Aggregation.GROUPING).natively("CAST(GROUPING({0}) AS integer)");
        table.aggregate(Aggregation.QUANTILE).kept("its quantiles are approximate");
        table.aggregate(Aggregation.COLLECT).kept("it writes JSON in its own way");
        table.aggregate(Aggregation.STRING_AGG).kept("it refuses a result of more than a megabyte");
    }

    private void windows() {
        StandardSql.windowFunctions(table);
        table.windows(Aggregation.picks()).natively("{name}({*}){nulls}{over}");
        Stream.of(Aggregation.SUM, Aggregation.AVG)
                .forEach(function -> table.window(function, DOUBLE)
                        .recomputingFrames()
                        .emulated(
                                "a sliding frame is added up afresh, since it would subtract the values that leave",
                                call -> floatingTotal(call, function)));
        // A bound is computed in the wider of the two types, and must not overflow beside an extreme key.
        table.range(INTEGER, BIGINT)
                .natively(call -> call.fill(
                        call.operand(0).kind() == INTEGER && call.operand(1).kind() == INTEGER
                                ? "CAST({1} AS bigint)"
                                : "CAST({1} AS decimal(38, 0))"));
        table.range(DECIMAL).natively("{1}");
        table.range(DOUBLE).kept("NaN is in no range there");
    }

    /** A sum of BIGINTs would overflow at 64 bits. */
    private static String sum(Kind kind) {
        return "SUM({distinct}" + (kind == BIGINT ? "CAST({0} AS decimal(19, 0))" : "{0}") + "){over}";
    }

    private static String average(FeatureCall call) {
        Sql value = call.operand(0);
        String sum = sum(value.kind());
        return call.fill(TrinoNumbers.quotient(
                call,
                value.kind() == INTEGER ? "CAST(" + sum + " AS decimal(19, 0))" : sum,
                Types.scale(value.type()),
                "CAST(NULLIF(COUNT({distinct}{0}){over}, 0) AS decimal(19, 0))",
                0));
    }

    private static String floatingTotal(FeatureCall call, Aggregation function) {
        if (!call.frame().orElseThrow().slides()) {
            return call.fill(function + "({0}){over}");
        }
        String sum =
                "reduce(array_agg({0}){over}, CAST(NULL AS double), (_s, _v) -> COALESCE(_s + _v, _s, _v), _s -> _s)";
        return call.fill(function == Aggregation.SUM ? sum : "(" + sum + " / COUNT({0}){over})");
    }

    /** When all values round to one REAL, subtracting that is exact and leaves the spread as it is. */
    private static String spread(Aggregation function) {
        String leading = "CAST(CAST({0} AS real) AS double)";
        return "CASE WHEN MIN(" + leading + ") = MAX(" + leading + ") AND is_finite(MIN(" + leading + ")) THEN "
                + function + "({distinct}{0} - " + leading + ") ELSE " + function + "({distinct}{0}) END";
    }
}
