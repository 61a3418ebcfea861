package dev.mullion.dialects.duckdb;

import static dev.mullion.dialects.duckdb.DuckDbText.raise;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.type.RelDataType;

/** DuckDB's aggregates that give an array or joined text. */
final class DuckDbLists {
    private static final String AS_JSON = "a list, written as JSON";
    private static final String COUNTED = " FILTER (WHERE {0} IS NOT NULL)";

    private DuckDbLists() {}

    static void addTo(CapabilityTable.Builder table) {
        table.aggregate(Aggregation.COLLECT, Kind.values())
                .emulated(
                        AS_JSON, call -> array(values(call, 0), call.operand(0).type()));
        table.group(Aggregation.COLLECT_ROWS)
                .emulated(
                        AS_JSON,
                        call -> array(
                                first(values(call, 1), call.fill("{2}")),
                                call.operand(1).type()));
        table.aggregate(Aggregation.STRING_AGG)
                .natively(call -> call.distinct() && inFrameOrder(call)
                        ? joined(values(call, 0), call.fill("{1}"))
                        : call.fill("string_agg({distinct}{0}, {1}" + order(call, 0) + "){over}"));
        table.group(Aggregation.STRING_AGG_FIRST)
                .emulated(
                        "a list, cut and joined",
                        call -> joined(first(values(call, 0), call.fill("{2}")), call.fill("{1}")));
        table.group(Aggregation.CONCAT_ARRAYS).emulated("the arrays' texts are joined", DuckDbLists::concatenated);
        table.group(Aggregation.QUANTILES).emulated("picked from a sorted list", DuckDbLists::quantiles);
        table.group(Aggregation.QUANTILE_DISC)
                .emulated(
                        "picked from a sorted list",
                        call -> with(
                                "_l",
                                listed(call, 0, directed(call)),
                                call.fill("_l[greatest(1, CAST(ceil({2} * len(_l)) AS BIGINT))]")));
        table.group(Aggregation.MODE).natively(call -> call.fill("mode({0}" + directed(call) + ")"));
        table.group(Aggregation.TOP_COUNT).emulated("from the runs of a sorted list", DuckDbLists::topCount);
        table.group(Aggregation.TOP_SUM).emulated("from the runs of a sorted list", DuckDbLists::topSum);
    }

    private static String directed(FeatureCall call) {
        return call.is(1, true) ? " ORDER BY {0} DESC" : " ORDER BY {0}";
    }

    /** The elements are not parsed and written anew, which would round long numbers. */
    private static String concatenated(FeatureCall call) {
        String arrays = "list_filter(" + values(call, 0) + ", lambda _e: json_type(_e) <> 'NULL')";
        String inner =
                "CASE WHEN json_type(_e) = 'ARRAY' THEN NULLIF(regexp_extract(_e, '(?s)^\\s*\\[\\s*(.*?)\\s*\\]\\s*$', 1), '') ELSE "
                        + raise(Fault.INVALID_VALUE, "ARRAY_CONCAT_AGG takes JSON arrays, not ", "_e", "") + " END";
        return with(
                "_l",
                first(arrays, call.fill("{1}")),
                "CASE WHEN len(_l) > 0 THEN '[' || COALESCE(" + joined(each("_l", "_e", inner), "','")
                        + ", '') || ']' END");
    }

    private static String quantiles(FeatureCall call) {
        String sorted = listed(call, 1, " ORDER BY {<1} NULLS FIRST");
        String places = call.fill(each("range({2} + 1)", "_i", "greatest(1, (_i * len(_l) + {2} - 1) // {2})"));
        return array(
                with("_l", sorted, "list_select(_l, " + places + ")"),
                call.operand(1).type());
    }

    private static String topCount(FeatureCall call) {
        return top(call, "", "_to - _from", "count", Types.BIGINT);
    }

    /** Each run is added in ascending order, so a sum of doubles does not depend on the order of the rows. */
    private static String topSum(FeatureCall call) {
        RelDataType type = Aggregation.SUM.resultType(List.of(call.operand(2).type()));
        String weight = "CASE WHEN _l[_j].w < 0 OR isnan(CAST(_l[_j].w AS DOUBLE)) THEN "
                + raise(Fault.INVALID_VALUE, "APPROX_TOP_SUM takes no weight that is negative or NaN")
                + " ELSE _l[_j].w END";
        String total = DuckDbText.cast("list_sum(" + each("range(_from, _to)", "_j", weight) + ")", type);
        return top(call, ", w := {2}", total, "sum", type);
    }

    /**
     * Sorts the entries into {@code _l}, and ranks the runs of equal values by a total over the places from {@code
     * _from} up to {@code _to}. A struct's NULL field sorts last, and a run's place breaks a tie.
     */
    private static String top(FeatureCall call, String weight, String total, String label, RelDataType totalType) {
        boolean keyed = !call.operand(1).kind().sortsAsCarried();
        String entry = keyed ? "struct_pack(k := {<1}" + weight + ", v := {1})" : "struct_pack(k := {1}" + weight + ")";
        String sorted = call.fill("list_sort(list({distinct}" + entry + ")" + COUNTED + ")");
        String edges =
                "list_filter(range(1, len(_l) + 2), lambda _i: _i = 1 OR _i > len(_l) OR _l[_i].k IS DISTINCT FROM _l[_i - 1].k)";
        String run = "invoke(lambda _from, _to: struct_pack(t := -(" + total + "), i := _from), _s[_k], _s[_k + 1])";
        String ranked = with("_s", edges, "list_sort(" + each("range(1, len(_s))", "_k", run) + ")");
        String object = "'{\"value\":' || "
                + with(
                        "_e",
                        keyed ? "_l[_r.i].v" : "_l[_r.i].k",
                        json(call.operand(1).type())) + " || ',\"" + label + "\":' || "
                + with("_e", "abs(_r.t)", json(totalType)) + " || '}'";
        String count = call.operand(call.operands().size() - 1).text();
        return with("_l", sorted, bracketed(each(first(ranked, count), "_r", object)));
    }

    /** The list of one operand, over the rows in which the first operand is not NULL. */
    private static String values(FeatureCall call, int operand) {
        return listed(call, operand, order(call, operand));
    }

    /** DuckDB's DISTINCT knows no key, and loses a frame's order. There, a value stays if it is the first with its key. */
    private static String listed(FeatureCall call, int operand, String order) {
        boolean framed = inFrameOrder(call);
        if (!call.distinct() || (!framed && call.operand(operand).kind().sortsAsCarried())) {
            return call.fill("list({distinct}{" + operand + "}" + order + ")" + COUNTED + "{over}");
        }
        UnaryOperator<String> list = value -> call.fill("list(" + value + order + ")" + COUNTED + "{over}");
        String first = framed ? "list_position(_k, _k[_i]) = _i" : "_i = 1 OR _k[_i] IS DISTINCT FROM _k[_i - 1]";
        return "invoke(lambda _v, _k: list_filter(_v, lambda _x, _i: " + first + "), " + list.apply("{" + operand + "}")
                + ", " + list.apply("{=" + operand + "}") + ")";
    }

    private static boolean inFrameOrder(FeatureCall call) {
        return call.fill("{over}").contains("ORDER BY ");
    }

    /** The call's own order, which for a window is that of its frame, or else ascending. */
    private static String order(FeatureCall call, int operand) {
        return inFrameOrder(call) || !call.fill("{order}").isEmpty()
                ? "{order}"
                : " ORDER BY {<" + operand + "} NULLS LAST";
    }

    private static String array(String list, RelDataType type) {
        return bracketed(each(list, "_e", json(type)));
    }

    /** The JSON text of {@code _e}. */
    private static String json(RelDataType type) {
        String text = DuckDbCasts.convert("_e", type, Types.TEXT, false);
        String element = switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DECIMAL -> text;
            case REAL, DOUBLE -> "CASE WHEN isfinite(_e) THEN " + text + " ELSE " + quoted(text) + " END";
            case TEXT -> Types.holdsJson(type) ? text : quoted(text);
            case BINARY -> quoted("lower(hex(_e))");
            case DATE, TIME, TIMESTAMP, INSTANT -> quoted(text);
        };
        return "CASE WHEN _e IS NULL THEN 'null' ELSE " + element + " END";
    }

    private static String quoted(String text) {
        return "CAST(to_json(" + text + ") AS VARCHAR)";
    }

    private static String bracketed(String texts) {
        return "('[' || " + joined(texts, "','") + " || ']')";
    }

    private static String joined(String texts, String separator) {
        return "list_aggregate(" + texts + ", 'string_agg', " + separator + ")";
    }

    private static String first(String list, String count) {
        return "list_slice(" + list + ", 1, " + count + ")";
    }

    private static String each(String list, String name, String body) {
        return "list_transform(" + list + ", lambda " + name + ": " + body + ")";
    }

    private static String with(String name, String value, String body) {
        return "invoke(lambda " + name + ": " + body + ", " + value + ")";
    }
}
