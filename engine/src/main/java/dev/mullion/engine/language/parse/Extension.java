package dev.mullion.engine.language.parse;

import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;

/** An expression that Calcite's tree has no exact node for. Units are singular and in upper case. */
public sealed interface Extension {
    /**
     * CAST, {@code ::} and a typed literal, whose operand is its text; TRY_CAST and SAFE_CAST are lenient.
     *
     * @param length that of a CHAR(n) or a VARCHAR(n)
     */
    record Cast(SqlNode operand, RelDataType type, OptionalInt length, boolean lenient) implements Extension {}

    /** {@code INTERVAL '1 day 2 hours'} and {@code '1 day'::interval}. */
    record IntervalText(String text) implements Extension {}

    /** {@code INTERVAL '1-6' YEAR TO MONTH}; in {@code INTERVAL '3' DAY} both units are the same. */
    record IntervalFields(String text, String firstUnit, String lastUnit) implements Extension {}

    /** {@code INTERVAL 10 MINUTE}, where the count may be any expression. */
    record IntervalCount(SqlNode count, String unit) implements Extension {}

    /** {@code base ^ exponent}. */
    record Power(SqlNode base, SqlNode exponent) implements Extension {}

    /** The LIMIT inside a call's parentheses. It stands only as the last key of the call's WITHIN GROUP. */
    record Limit(SqlNode count) implements Extension {}

    record AtTimeZone(SqlNode operand, SqlNode zone) implements Extension {}

    /** {@code operand -> key}, or {@code operand ->> key}, which gives text. */
    record Arrow(SqlNode operand, SqlNode key, boolean asText) implements Extension {}

    /** {@code array[first:last]}; a bound that is left out is written as 1 or as the greatest integer. */
    record Slice(SqlNode array, SqlNode first, SqlNode last) implements Extension {}

    /** {@code (row).field} and {@code array[1].field}. */
    record Member(SqlNode operand, Name field) implements Extension {}

    /** An operator that binds as {@code ||} does, such as {@code @>}. */
    record Infix(SqlNode left, String symbol, SqlNode right) implements Extension {}

    /** {@code ARRAY[a, b]}, and the same without its word. */
    record Array(List<SqlNode> elements) implements Extension {}
}
