package dev.mullion.dialects.h2;

import dev.mullion.dialects.capability.CapabilityTable;
import dev.mullion.dialects.capability.FeatureCall;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.standard.StandardSql;
import dev.mullion.plan.LikeRegex;
import dev.mullion.plan.Scalar;
import java.util.Map;

/**
 * H2's text functions. Its own count UTF-16 units and some follow the database's collation, but its regular expressions
 * are Java's, which see code points and no collation.
 */
final class H2Text {
    private static final String BY_PATTERN = "by a regular expression, which counts code points";
    private static final String UNLESS_CONSTANT = "an operand after the first that is not a constant";

    private H2Text() {}

    static void addTo(CapabilityTable.Builder table) {
        table.scalar(Scalar.CONCAT).natively(StandardSql::concatenation);
        table.scalar(Scalar.REPLACE).natively("REPLACE({*})");
        table.scalar(Scalar.LENGTH).emulated(BY_PATTERN, length("{0}"));
        table.scalar(Scalar.POSITION)
                .emulated(
                        BY_PATTERN,
                        "CASE LOCATE({1}, {0}) WHEN 0 THEN 0 ELSE " + length("LEFT({0}, LOCATE({1}, {0}) - 1)")
                                + " + 1 END");
        table.scalar(Scalar.LIKE).except(UNLESS_CONSTANT).emulated(BY_PATTERN, H2Text::like);
        table.scalar(Scalar.SUBSTRING).except(UNLESS_CONSTANT).emulated(BY_PATTERN, H2Text::substring);
        table.scalar(Scalar.LEFT)
                .except(UNLESS_CONSTANT)
                .emulated(BY_PATTERN, call -> first(call.fill("{0}"), count(call, 1)));
        Map.of(Scalar.TRIM, "BOTH", Scalar.LTRIM, "LEADING", Scalar.RTRIM, "TRAILING")
                .forEach((function, side) -> table.scalar(function)
                        .except("of several characters")
                        .natively(call -> {
                            Refusal.when(
                                    constant(call, 1).toString().length() != 1, "H2's TRIM removes only one character");
                            return call.fill("TRIM(" + side + " {1} FROM {0})");
                        }));
        table.scalars(Scalar.UPPER, Scalar.LOWER).kept("it follows the JVM's locale, and may change the length");
    }

    private static String length(String text) {
        return "CAST(CHAR_LENGTH(REGEXP_REPLACE(" + text + ", '[\\x{10000}-\\x{10FFFF}]', '_')) AS INTEGER)";
    }

    private static String substring(FeatureCall call) {
        long skipped = (Integer) constant(call, 1) - 1L;
        String rest = skipped > 0
                ? "REGEXP_REPLACE(" + call.fill("{0}") + ", '(?s)\\A.{0," + skipped + "}', '')"
                : call.fill("{0}");
        return call.operands().size() == 2 ? rest : first(rest, Math.max(0, count(call, 2) + Math.min(0, skipped)));
    }

    private static String first(String text, long count) {
        return "REGEXP_SUBSTR(" + text + ", '(?s)\\A.{0," + count + "}')";
    }

    /** Its own LIKE follows the collation. */
    private static String like(FeatureCall call) {
        LikeRegex pattern = LikeRegex.of(
                        (String) constant(call, 1), call.operands().size() > 2 ? (String) constant(call, 2) : "")
                .orElseThrow(() -> new Refusal("the LIKE pattern ends with its escape character"));
        return "REGEXP_LIKE(" + call.fill("{0}") + ", " + H2.text(pattern.regex()) + ")";
    }

    private static long count(FeatureCall call, int operand) {
        int count = (Integer) constant(call, operand);
        Refusal.when(count < 0, "H2 is not sent a negative count of characters");
        return count;
    }

    private static Object constant(FeatureCall call, int operand) {
        return call.operand(operand)
                .constant()
                .orElseThrow(() ->
                        new Refusal("H2 counts UTF-16 units, which only a constant operand can be made to avoid"));
    }
}
