package dev.mullion.engine.language.parse;

import dev.mullion.engine.value.Name;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlNode;

/** An expression that Calcite's tree has no exact node for. Units are singular and in upper case. */
public sealed interface Extension {
    /**
     * CAST, {@code ::} and a typed literal, whose operand is its text; TRY_CAST and SAFE_CAST are lenient.
     *
     * @param spelling the type as it is written, in lower case and without its size
     * @param size the first number after that
     */
    record Cast(SqlNode operand, RelDataType type, String spelling, OptionalInt size, Mode mode) implements Extension {
        /** How the cast is written. */
        public enum Mode {
            STRICT,
            LENIENT,
            LITERAL
        }
    }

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

    /** {@code ARRAY(query)}. */
    record ArrayOf(SqlNode query) implements Extension {}

    /** {@code x -> body} or {@code (x, y) -> body}, as an argument. */
    record Lambda(List<Name> parameters, SqlNode body) implements Extension {}

    /** {@code name => value}, as an argument. */
    record Named(Name name, SqlNode value) implements Extension {}

    /** {@code ANY (...)} or {@code ALL (...)} after LIKE: of one array, or of several patterns. */
    record Quantified(boolean all, List<SqlNode> operands) implements Extension {}

    /** DISTINCT ON. It stands as the first select item. */
    record DistinctKeys(List<SqlNode> keys) implements Extension {}

    /** EXCLUDE. It stands as the select item after its star. */
    record Excluded(List<SqlNode> columns) implements Extension {}

    /** WITH TIES. It stands as the first key of ORDER BY. */
    record WithTies() implements Extension {}

    /** ASOF. It stands as the first term of its join's condition, or with the columns of USING as the whole. */
    record AsOf(List<SqlNode> using) implements Extension {}

    /** A function in FROM. It stands as the operand of an UNNEST. */
    record FunctionRows(SqlNode call) implements Extension {}

    /** What is done to a table in FROM. It stands as {@code (SELECT * FROM table WHERE operator)}. */
    sealed interface TableOperator extends Extension {}

    /** The parentheses around a join. */
    record Joined() implements TableOperator {}

    /** TABLESAMPLE. */
    record Sample(SqlNode percent) implements TableOperator {}

    /** {@code PIVOT (aggregates FOR columns IN (values))}. */
    record Pivot(List<Labelled> aggregates, SqlNode columns, List<Labelled> values) implements TableOperator {}

    /** {@code UNPIVOT (values FOR name IN (columns))}. */
    record Unpivot(List<Name> values, Name name, List<Labelled> columns, boolean keepsNulls) implements TableOperator {}

    /** An expression, or a row of them, with the label that follows it. */
    record Labelled(SqlNode node, Optional<String> label) {}

    /** SEARCH. Like CYCLE, it stands as the query, {@code VALUES search}, of a WITH item that follows its own. */
    record Search(boolean depthFirst, List<Name> keys, Name order) implements Extension {}

    /** CYCLE, with the values of its mark in a cycle and out of one. */
    record Cycle(List<Name> keys, Name mark, SqlNode inside, SqlNode outside, Name path) implements Extension {}
}
