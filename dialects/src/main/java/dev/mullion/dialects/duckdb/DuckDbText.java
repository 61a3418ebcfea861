package dev.mullion.dialects.duckdb;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.Spelling;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.plan.type.Carrier;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** Pieces of DuckDB's SQL that its tables share. */
final class DuckDbText {
    /** What starts the message of an error that our own SQL raises; the fault's name and the detail follow. */
    static final String MARK = "mullion ";

    private static final Pattern NAME = Pattern.compile("\\b_[a-c]\\b");
    private static final Pattern PLAIN = Pattern.compile("(?:\\w+\\.)?(?:\\w+|\"[^\"]*\")|'[^']{0,40}'");

    private DuckDbText() {}

    static String string(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.indexOf(0) < 0 ? quoted : "(" + quoted.replace("\0", "' || chr(0) || '") + ")";
    }

    static String typeName(RelDataType type) {
        return switch (Carrier.of(type)) {
            case BOOLEAN, INTEGER, BIGINT, DOUBLE, DATE, TIME, TIMESTAMP ->
                Carrier.of(type).name();
            case DECIMAL -> "DECIMAL(" + type.getPrecision() + ", " + type.getScale() + ")";
            case REAL -> "FLOAT";
            case TEXT -> "VARCHAR";
            case BINARY -> "BLOB";
            case INSTANT -> "TIMESTAMPTZ";
        };
    }

    static String cast(String value, RelDataType type) {
        return "CAST(" + value + " AS " + typeName(type) + ")";
    }

    /**
     * The body with {@code _a}, {@code _b} and {@code _c} standing for the values. Each value is written and computed
     * once, so nested calls do not multiply the statement's length. The body must hold no user's text.
     */
    static String let(String body, String... values) {
        // DuckDB evaluates some conditions on constants while it plans, and fails even if their branch is never taken.
        if (!body.contains("lambda")
                && !values[0].startsWith("'")
                && Stream.of(values).allMatch(value -> PLAIN.matcher(value).matches())) {
            return NAME.matcher(body)
                    .replaceAll(
                            name -> Matcher.quoteReplacement(values[name.group().charAt(1) - 'a']));
        }
        String names = String.join(", ", List.of("_a", "_b", "_c").subList(0, values.length));
        return "invoke(lambda " + names + ": " + body + ", " + String.join(", ", values) + ")";
    }

    /** {@link #let} over a call's operands. */
    static Spelling over(String body) {
        return call -> let(body, call.operands().stream().map(Sql::text).toArray(String[]::new));
    }

    static String raise(Fault fault, String detail) {
        return "error(" + string(MARK + fault + ": " + detail) + ")";
    }

    /** An error that quotes a text value, or NULL when the value is NULL. */
    static String raise(Fault fault, String before, String value, String after) {
        return "error(" + string(MARK + fault + ": " + before + "'") + " || left(" + value + ", 80) || "
                + string("'" + after) + ")";
    }
}
