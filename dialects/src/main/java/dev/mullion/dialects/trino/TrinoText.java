package dev.mullion.dialects.trino;

import static dev.mullion.dialects.trino.TrinoOperands.once;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Kind;
import java.util.regex.Pattern;

/** Text in Trino, which compares and counts it by code point. */
final class TrinoText {
    private static final String CONSTANTS = "with a number that is not a constant in range";

    private TrinoText() {}

    static void addTo(CapabilityTable.Builder table) {
        table.scalars(Scalar.UPPER, Scalar.LOWER, Scalar.REVERSE, Scalar.TRANSLATE, Scalar.LTRIM, Scalar.RTRIM)
                .natively(StandardSql.CALL);
        table.scalar(Scalar.TRIM).natively("trim(BOTH {1} FROM {0})");
        table.scalar(Scalar.CONCAT).natively(StandardSql::concatenation);
        table.scalar(Scalar.LENGTH).natively("CAST(length({0}) AS integer)");
        table.scalar(Scalar.POSITION).natively("CAST(strpos({0}, {1}) AS integer)");
        table.scalar(Scalar.REPLACE)
                .emulated(
                        "an empty text to replace is not found",
                        once("CASE WHEN {1} = '' AND {2} IS NOT NULL THEN {0} ELSE replace({0}, {1}, {2}) END"));
        table.scalar(Scalar.SUBSTRING).except(CONSTANTS).natively(call -> {
            StandardSql.counted("Trino", call, 1, 1);
            if (call.operands().size() > 2) {
                StandardSql.counted("Trino", call, 2, 0);
            }
            return call.fill("substr({*})");
        });
        table.scalar(Scalar.LEFT)
                .except(CONSTANTS)
                .natively(call -> call.fill("substr({0}, 1, " + StandardSql.counted("Trino", call, 1, 0) + ")"));
        table.scalar(Scalar.RIGHT)
                .except(CONSTANTS)
                .emulated(
                        "the start of the reversed text",
                        call -> call.fill(
                                "reverse(substr(reverse({0}), 1, " + StandardSql.counted("Trino", call, 1, 0) + "))"));
        table.scalars(Scalar.LPAD, Scalar.RPAD)
                .except(CONSTANTS + ", or a fill that may be empty")
                .natively(call -> {
                    StandardSql.counted("Trino", call, 1, 0);
                    requireSomeText(call, 2);
                    return call.fill("{name}({*})");
                });
        table.scalar(Scalar.SPLIT_PART)
                .except(CONSTANTS + ", or a separator that may be empty")
                .emulated("empty text, not NULL, past the last part", call -> {
                    requireSomeText(call, 1);
                    StandardSql.counted("Trino", call, 2, 1);
                    return once(call, "CASE WHEN {0} IS NOT NULL THEN COALESCE(split_part({0}, {1}, {2}), '') END");
                });
        table.scalar(Scalar.LIKE)
                .except("with an escape before an ordinary character")
                .natively(TrinoText::like);
        table.scalar(Scalar.MD5).natively("lower(to_hex(md5(to_utf8({0}))))");
        table.scalar(Scalar.CODE_POINT)
                .emulated(
                        "0 for empty text",
                        once("CASE WHEN {0} = '' THEN 0 ELSE codepoint(CAST(substr({0}, 1, 1) AS varchar(1))) END"));
        table.scalars(Scalar.INITCAP, Scalar.REPEAT).kept("it has no such function");
        table.scalars(Scalar.REGEXP_LIKE, Scalar.REGEXP_REPLACE, Scalar.REGEXP_EXTRACT)
                .kept("its regular expressions are not RE2's");
        table.scalars(Scalar.JSON_VALUE, Scalar.JSON_QUERY, Scalar.JSON_ARRAY_LENGTH, Scalar.JSON_VALID)
                .kept("it reads and writes JSON in its own way");
        table.castTo(Kind.TEXT, Kind.BOOLEAN, Kind.INTEGER, Kind.BIGINT, Kind.DECIMAL)
                .natively("CAST({0} AS varchar)");
        table.castTo(Kind.BINARY, Kind.TEXT).natively("to_utf8({0})");
    }

    private static String like(FeatureCall call) {
        if (call.operands().size() == 2) {
            return call.fill("({0} LIKE {1})");
        }
        String escape = Pattern.quote((String) StandardSql.constant(call, 2));
        String rest = ((String) StandardSql.constant(call, 1)).replaceAll(escape + "(?:[%_]|" + escape + ")", "");
        Refusal.when(
                Pattern.compile(escape).matcher(rest).find(), "Trino lets an escape stand only before %, _ or itself");
        return call.fill("({0} LIKE {1} ESCAPE {2})");
    }

    private static void requireSomeText(FeatureCall call, int operand) {
        Refusal.when(StandardSql.constant(call, operand).equals(""), "Trino treats empty text differently there");
    }
}
