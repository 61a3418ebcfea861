package dev.mullion.dialects.postgresql;

import com.google.common.base.CharMatcher;
import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.standard.IndexConditions;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.Form;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.calcite.rel.type.RelDataType;

/** The rich kinds in PostgreSQL. A UUID, an address and an interval have its own types. The rest are text, and reach their indexes as stored columns. */
final class PostgreSqlRichTypes {
    static final String LOWER = "(LOWER(TRANSLATE({0}, 'İΣ', 'iσ') COLLATE \"und-x-icu\") COLLATE \"C\")";

    /** The arrays whose elements it compares as we do, and reads from any value of their planned type. */
    private static final Pattern PLAIN_ARRAY =
            Pattern.compile("(?:text|varchar|int4|int8|bool|uuid|date|ENUM\\(.*\\))\\[]");

    private static final String NOT_STORED =
            "on anything but a column of text, integers, booleans, UUIDs, dates or labels";

    private PostgreSqlRichTypes() {}

    static boolean isNative(RelDataType type) {
        return Set.of(Kind.UUID, Kind.INET, Kind.INTERVAL).contains(Kind.of(type));
    }

    /** A cast would give a host's address a mask. */
    static String asText(String value, RelDataType type) {
        if (!isNative(type)) {
            return value;
        }
        return Kind.of(type) == Kind.INET ? "abbrev(" + value + ")" : "CAST(" + value + " AS text)";
    }

    static void addTo(CapabilityTable.Builder table) {
        for (Kind kind : List.of(Kind.UUID, Kind.INET, Kind.INTERVAL)) {
            table.equality(kind).natively();
            table.order(kind).natively();
            table.extremes(kind).natively(StandardSql.CALL);
            table.castTo(Kind.TEXT, kind)
                    .natively(call ->
                            asText(call.operand(0).text(), call.operand(0).type()));
        }
        table.castTo(Kind.UUID, Kind.TEXT).natively("CAST({0} AS uuid)");
        table.equality(Kind.CITEXT)
                .emulated("in lower case; a constant is also compared with the column itself, for its index", LOWER);
        table.order(Kind.CITEXT).emulated("in lower case", LOWER);
        table.order(Kind.ENUM)
                .emulated(
                        "by the label's place; a constant is also compared with the column itself, for its index",
                        call -> "COALESCE(array_position(" + labels(call.operand(0))
                                + call.fill(", {0}), CAST('" + PostgreSqlCapabilities.INVALID
                                        + "an enum has gained a label; try again' || LEFT({0}, 0) AS integer))"));
        for (Aggregation function : List.of(Aggregation.MIN, Aggregation.MAX)) {
            table.aggregate(function, Kind.INET, Kind.INTERVAL)
                    .recomputingFrames()
                    .natively(function + "({0}){over}");
            table.aggregate(function, Kind.UUID)
                    .recomputingFrames()
                    .emulated("as text", "CAST(" + function + "(CAST({0} AS text) COLLATE \"C\"){over} AS uuid)");
            table.aggregate(function, Kind.ENUM)
                    .recomputingFrames()
                    .emulated(
                            "by the label's place",
                            call -> "(" + labels(call.operand(0)) + call.fill(")[" + function + "({<0}){over}]"));
        }
        intervals(table);
        arrays(table);
        table.scalar(Scalar.CONTAINS, Kind.INET).natively("({0} >>= {1})");
        PostgreSqlJson.addTo(table);
    }

    /** The column's own comparison with constants, which its index can serve. */
    static Optional<String> narrow(Sql.Stored column, Form comparison, List<Sql> others) {
        NativeColumn origin = column.column().origin();
        List<String> constants = others.stream()
                .flatMap(other -> other.constant().stream())
                .map(String.class::cast)
                .toList();
        List<String> quoted = Each.map(constants, PostgreSql::string);
        if (constants.size() < others.size()) {
            return Optional.empty();
        }
        // A domain over an enum has no operators.
        if (origin.jdbcType() != java.sql.Types.DISTINCT
                && TypeNames.parse(origin.typeName())
                        .equals(Optional.of(column.column().column().type()))
                && origin.typeName().startsWith("ENUM")) {
            return Optional.of(IndexConditions.compare(column.reference(), comparison, quoted));
        }
        // Beyond ASCII, its case follows the database's locale. Outside the search path, a bare = would compare it as
        // text.
        Matcher citext = PostgreSqlColumns.CITEXT.matcher(origin.typeName());
        if (!citext.matches()
                || !IndexConditions.isEquality(comparison)
                || !constants.stream().allMatch(CharMatcher.ascii()::matchesAllOf)) {
            return Optional.empty();
        }
        String equals = citext.group(1) == null ? " = " : " OPERATOR(" + citext.group(1) + "=) ";
        return Optional.of(column.reference()
                + equals
                + (quoted.size() == 1
                        ? quoted.get(0)
                        : "ANY (CAST(ARRAY[" + String.join(", ", quoted) + "] AS " + origin.typeName() + "[]))"));
    }

    private static void intervals(CapabilityTable.Builder table) {
        table.aggregate(Aggregation.SUM, Kind.INTERVAL).recomputingFrames().natively("SUM({0}){over}");
        table.aggregate(Aggregation.AVG, Kind.INTERVAL).kept("it divides an interval in doubles");
        table.scalar(Scalar.INTERVAL_PLUS).natively("({0} + {1})");
        table.scalar(Scalar.INTERVAL_NEGATED).natively("(- {0})");
        table.scalar(Scalar.INTERVAL_SCALED).kept("it multiplies an interval in doubles");
        table.scalar(Scalar.MAKE_INTERVAL)
                .since(15, 0)
                .natively("(MAKE_INTERVAL(months => {0}, days => {1}) + CAST({2} || ' microseconds' AS interval))");
        table.scalar(Scalar.INTERVAL_PART)
                .since(14, 0)
                .natively(call -> call.fill("CAST("
                        + switch ((String) StandardSql.constant(call, 1)) {
                            case "months" -> "EXTRACT(YEAR FROM {0}) * 12 + EXTRACT(MONTH FROM {0})";
                            case "days" -> "EXTRACT(DAY FROM {0})";
                            default ->
                                "(EXTRACT(HOUR FROM {0}) * 60 + EXTRACT(MINUTE FROM {0})) * 60000000 + EXTRACT(MICROSECONDS FROM {0})";
                        }
                        + " AS bigint)"));
    }

    private static void arrays(CapabilityTable.Builder table) {
        Map.of(Scalar.CONTAINS, " @> ", Scalar.OVERLAPS, " && ")
                .forEach((function, symbol) -> table.scalar(function, Kind.ARRAY)
                        .except(NOT_STORED)
                        .natively(call -> {
                            String type =
                                    arrayType(call.operand(call.operand(0).origin() instanceof Sql.Stored ? 0 : 1));
                            return "(" + array(call.operand(0), type) + symbol + array(call.operand(1), type) + ")";
                        }));
        table.scalar(Scalar.ANY_ELEMENT).except("by an order, or " + NOT_STORED).natively(call -> {
            String symbol = (String) StandardSql.constant(call, 2);
            Refusal.when(
                    !symbol.equals("=") && !symbol.equals("<>"),
                    "PostgreSQL is sent only = and <> over an array's elements");
            return "(" + call.operand(1).text() + " " + symbol + " ANY ("
                    + array(call.operand(0), arrayType(call.operand(0))) + "))";
        });
    }

    /** The type, in its SQL, of a column that {@link #PLAIN_ARRAY} names. Labels are compared as text. */
    private static String arrayType(Sql operand) {
        if (operand.origin() instanceof Sql.Stored stored
                && stored.column().column().type().equals(operand.type())) {
            NativeColumn origin = stored.column().origin();
            boolean natural = PostgreSqlColumns.nestedType(origin).equals(operand.type());
            if (natural
                    && PLAIN_ARRAY.matcher(origin.typeName()).matches()
                    && !origin.collation().equals("other")) {
                return origin.typeName().startsWith("ENUM") ? "text[]" : origin.typeName();
            }
        }
        throw new Refusal("PostgreSQL is sent no test of an array " + NOT_STORED);
    }

    private static String array(Sql operand, String type) {
        if (operand.constant().isPresent()) {
            return "CAST(ARRAY(SELECT jsonb_array_elements_text(CAST(" + operand.text() + " AS jsonb))) AS " + type
                    + ")";
        }
        arrayType(operand);
        return "CAST(" + ((Sql.Stored) operand.origin()).reference() + " AS " + type + ")";
    }

    private static String labels(Sql value) {
        return Types.names(value.type()).stream()
                .map(PostgreSql::string)
                .collect(Collectors.joining(", ", "ARRAY[", "]::text[]"));
    }
}
