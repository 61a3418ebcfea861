package dev.mullion.dialects.duckdb;

import static dev.mullion.dialects.duckdb.DuckDbText.string;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.Clause;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Carrier;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;

/**
 * What DuckDB has Mullion compute. It runs in our process, where its function {@code mullion} takes a routine's name, the result's type, and then each
 * operand's type and text.
 */
final class DuckDbRoutines {
    static final String IN_JAVA = "by a Java function";

    private DuckDbRoutines() {}

    static void addTo(CapabilityTable.Builder table) {
        Spelling ofTexts =
                call -> call(call.fill("{name}"), call.type(), Each.map(call.operands(), DuckDbRoutines::asText));
        table.scalars(Scalar.JSON_VALUE, Scalar.JSON_QUERY, Scalar.JSON_TEXT, Scalar.JSONB_TEXT, Scalar.JSON_FIELD)
                .emulated(IN_JAVA, ofTexts);
        table.scalars(Scalar.JSON_ARRAY_LENGTH, Scalar.JSON_VALID).emulated(IN_JAVA, ofTexts);
        Spelling routine = call -> call(call.fill("{name}"), call.type(), call.operands());
        table.scalars(Scalar.FITTED, Scalar.UNHEX, Scalar.MAKE_INTERVAL, Scalar.INTERVAL_PART)
                .emulated(IN_JAVA, routine);
        table.scalars(Scalar.INTERVAL_PLUS, Scalar.INTERVAL_NEGATED, Scalar.INTERVAL_SCALED)
                .emulated(IN_JAVA, routine);
        table.scalars(Scalar.CONSTRUCT, Scalar.ELEMENT, Scalar.SLICE, Scalar.ARRAY_CONCAT, Scalar.MAP_PARTS)
                .emulated(IN_JAVA, routine);
        table.scalars(Scalar.ANY_ELEMENT, Scalar.CONTAINS, Scalar.OVERLAPS, Scalar.ROUTINE)
                .emulated(IN_JAVA, routine);
        // The elements come a line each.
        table.clauses(Clause.UNNEST)
                .emulated(
                        IN_JAVA,
                        call -> "SELECT NULLIF(_e, 'null'), _n FROM UNNEST(string_split("
                                + call("ELEMENTS", Types.TEXT, List.of(asText(call.operand(0))))
                                + ", chr(10))) WITH ORDINALITY _u (_e, _n)");
        for (Kind kind : Kind.RICH) {
            comparisons(table, kind);
        }
        table.aggregate(Aggregation.SUM, Kind.INTERVAL)
                .emulated("its parts are added one by one", DuckDbRoutines::sumOfIntervals);
        table.aggregate(Aggregation.AVG, Kind.INTERVAL).emulated("SUM divided by COUNT");
    }

    static String call(String routine, RelDataType result, List<Sql> operands) {
        String call = operands.stream()
                .map(operand -> ", " + string(Types.name(operand.type())) + ", " + text(operand))
                .collect(Collectors.joining("", "mullion('" + routine + "', " + string(Types.name(result)), ")"));
        Carrier carrier = Carrier.of(result);
        return carrier == Carrier.TEXT
                ? call
                : carrier == Carrier.BINARY ? "unhex(" + call + ")" : DuckDbText.cast(call, result);
    }

    static Sql operand(String text, RelDataType type) {
        return new Sql(text, type, true, false, new Sql.Computed());
    }

    private static void comparisons(CapabilityTable.Builder table, Kind kind) {
        if (kind.sortsAsCarried()) {
            return;
        }
        String how = kind == Kind.CITEXT ? "in lower case" : "by a key that a Java function makes";
        Spelling key = call -> kind == Kind.CITEXT ? call.fill("lower({0})") : call("KEY", Types.TEXT, call.operands());
        table.order(kind).emulated(how, key);
        if (!kind.equalsAsCarried()) {
            table.equality(kind).emulated(how, key);
        }
        table.aggregate(Aggregation.MIN, kind).emulated(how, "arg_min({0}, {<0}){over}");
        table.aggregate(Aggregation.MAX, kind).emulated(how, "arg_max({0}, {<0}){over}");
        String first = "list_extract([{*}], list_grade_up([{<*}], '%s', 'NULLS LAST')[1])";
        table.extreme(Form.GREATEST, kind).emulated(how, first.formatted("DESC"));
        table.extreme(Form.LEAST, kind).emulated(how, first.formatted("ASC"));
    }

    private static String sumOfIntervals(FeatureCall call) {
        List<Sql> sums = new ArrayList<>();
        for (String part : List.of("months", "days", "micros")) {
            RelDataType type = part.equals("micros") ? Types.BIGINT : Types.INTEGER;
            String each =
                    call("INTERVAL_PART", Types.BIGINT, List.of(call.operand(0), operand(string(part), Types.TEXT)));
            sums.add(operand(DuckDbText.cast("SUM(" + each + ")" + call.fill("{over}"), type), type));
        }
        return call(Scalar.MAKE_INTERVAL.name(), call.type(), sums);
    }

    /** A document's type may be long, and a function of its text has no need of it. */
    private static Sql asText(Sql operand) {
        return operand(operand.text(), Types.TEXT);
    }

    private static String text(Sql operand) {
        Carrier carrier = operand.kind().carrier();
        return carrier == Carrier.TEXT
                ? operand.text()
                : carrier == Carrier.BINARY
                        ? "hex(" + operand.text() + ")"
                        : DuckDbText.cast(operand.text(), Types.TEXT);
    }
}
