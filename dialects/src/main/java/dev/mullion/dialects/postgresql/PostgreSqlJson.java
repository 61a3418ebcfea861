package dev.mullion.dialects.postgresql;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.JsonPath;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import java.util.Optional;

/** JSON in PostgreSQL. Values are compared as jsonb; parts are taken only from a column that is one, since a cast would respell them. */
final class PostgreSqlJson {

    /** Drops the spaces that it writes after commas and colons. */
    private static final String COMPACT = "regexp_replace(CAST(%s AS text), "
            + PostgreSql.string("(\"(?:[^\"\\\\]|\\\\.)*\")| ") + ", " + PostgreSql.string("\\1") + ", 'g')";

    private PostgreSqlJson() {}

    static void addTo(CapabilityTable.Builder table) {
        table.equality(Kind.JSON).natively(call -> jsonb(call.operand(0)));
        table.order(Kind.JSON).kept("it orders the strings in JSON by the database's collation");
        table.scalar(Scalar.CONTAINS, Kind.JSON)
                .natively(call -> "(" + jsonb(call.operand(0)) + " @> " + jsonb(call.operand(1)) + ")");
        String others = "of anything but a jsonb column";
        String compact = "arrays and objects lose their spaces";
        table.scalar(Scalar.JSON_QUERY).except(others).emulated(compact, call -> COMPACT.formatted(part(call)));
        table.scalar(Scalar.JSON_TEXT)
                .except(others)
                .emulated(compact, call -> scalar(part(call), COMPACT.formatted(part(call))));
        table.scalar(Scalar.JSONB_TEXT).except(others).natively(call -> "(" + part(call) + " #>> '{}')");
        table.scalar(Scalar.JSON_VALUE).except(others).natively(call -> scalar(part(call), "NULL"));
        table.scalar(Scalar.JSON_ARRAY_LENGTH).except(others).natively(call -> {
            String column = column(call.operand(0));
            return "CASE WHEN jsonb_typeof(" + column + ") = 'array' THEN jsonb_array_length(" + column + ") END";
        });
        table.scalar(Scalar.JSON_VALID).kept("it reads JSON in its own way");
    }

    private static String scalar(String part, String otherwise) {
        return "CASE WHEN jsonb_typeof(" + part + ") IN ('array', 'object') THEN " + otherwise + " ELSE " + part
                + " #>> '{}' END";
    }

    /** Its arrow would take a scalar for an array of itself. */
    private static String part(FeatureCall call) {
        String part = column(call.operand(0));
        for (Object step : JsonPath.steps((String) StandardSql.constant(call, 1))) {
            part = step instanceof String key
                    ? "(" + part + " -> " + PostgreSql.string(key) + ")"
                    : "(jsonb_path_query_first(" + part + ", 'strict $ ? (@.type() == \"array\")') -> " + step + ")";
        }
        return part;
    }

    private static String column(Sql operand) {
        return stored(operand).orElseThrow(() -> new Refusal("PostgreSQL is asked for a part only of a jsonb column"));
    }

    private static String jsonb(Sql operand) {
        return stored(operand).orElse("CAST(" + operand.text() + " AS jsonb)");
    }

    private static Optional<String> stored(Sql operand) {
        return operand.origin() instanceof Sql.Stored stored
                        && stored.column().origin().typeName().equals("jsonb")
                ? Optional.of(stored.reference())
                : Optional.empty();
    }
}
