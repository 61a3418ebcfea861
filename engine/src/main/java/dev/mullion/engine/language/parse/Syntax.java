package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import dev.mullion.engine.value.Name;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.parser.SqlParserPos;

/**
 * How to read the tree that the parser gives. It is Calcite's usual unvalidated tree, with these differences.
 *
 * <ul>
 *   <li>Ask {@link #extension} of an expression, and {@link #algebra} of a query, before looking at its kind. Casts,
 *       typed literals and intervals appear only as extensions, so the only literals are numbers, text, binary strings,
 *       booleans and NULL. Text is never a chain of literals.
 *   <li>Every call by name, aggregates, COALESCE, NULLIF and GROUPING among them, is a call of a {@code
 *       SqlUnresolvedFunction}, of kind {@code OTHER_FUNCTION}, named as the query spells it. DISTINCT is its
 *       quantifier, and the operand of {@code COUNT(*)} is a star identifier.
 *   <li>Calls with keywords become plain calls, with a unit as a text literal: {@code EXTRACT('dow', x)}, {@code
 *       POSITION(part, text)}, {@code SUBSTRING(text, from, count)}, {@code TRIM}, {@code LTRIM} or {@code RTRIM(text,
 *       characters)}, {@code OVERLAY(text, new, from, count)}, {@code FLOOR(x, 'day')} and {@code CURRENT_DATE()}. In
 *       {@code TIMESTAMPADD(day, n, x)} the unit stays an identifier. JDBC escapes are gone.
 *   <li>A call's suffixes nest as {@code OVER(FILTER(WITHIN_GROUP(IGNORE_NULLS(call), keys), condition), window)}, each
 *       being optional. IGNORE NULLS, RESPECT NULLS and ORDER BY inside the parentheses are moved out to that place.
 *       A LIMIT there becomes a last key, which is an {@link Extension.Limit}.
 *   <li>A select item is an identifier, a star or an {@code AS} call: any other item without an alias is given its own
 *       text as a quoted one, which is its label.
 *   <li>A GROUPS frame looks like a RANGE frame; ask {@link #isGroups}.
 *   <li>{@code ?} is a {@code SqlDynamicParam}, numbered from 0 through the statement, embedded algebra included.
 * </ul>
 */
public final class Syntax {
    private Syntax() {}

    /** What the expression means, if it is one that Calcite's tree has no exact node for. */
    public static Optional<Extension> extension(SqlNode node) {
        if (!(node instanceof SqlCall call)) {
            return Optional.empty();
        }
        if (call.getOperator() instanceof ExtensionMarker.Prefix marker) {
            return Optional.of(marker.read(call.getOperandList()));
        }
        if (call.getKind() == SqlKind.ITEM
                && call.operand(1) instanceof SqlCall index
                && index.getOperator() instanceof ExtensionMarker.Postfix marker) {
            return Optional.of(marker.read(call.operand(0), index.getOperandList()));
        }
        if (call.getOperator().getName().equals("||")
                && call.operand(0) instanceof SqlCall left
                && left.getOperator().equals(call.getOperator())
                && left.operand(1) instanceof SqlCall symbol
                && symbol.getOperator() instanceof ExtensionMarker.Infix marker) {
            return Optional.of(new Extension.Infix(left.operand(0), marker.getName(), call.operand(1)));
        }
        return Optional.empty();
    }

    /** The node's extension, if it is of this sort. */
    public static <E extends Extension> Optional<E> extension(SqlNode node, Class<E> sort) {
        return extension(node).filter(sort::isInstance).map(sort::cast);
    }

    /** The call with its operators bound as in SQL. Ask for this before anything else of it. */
    public static SqlCall regrouped(SqlCall call) {
        return Precedence.regrouped(call);
    }

    /** Whether a call of an operator that follows its first operand stands outside parentheses. */
    public static boolean isBare(SqlCall call) {
        return Precedence.isBare(call);
    }

    /** Whether the name in an {@code AS} call is an alias, and not the item's own text. */
    public static boolean isAlias(SqlCall named) {
        Position item = position(named.operand(0));
        Position name = position(named.operand(1));
        return name.line() > item.line() || (name.line() == item.line() && name.column() > item.column());
    }

    /** A call by name, as the parser would give it. */
    public static SqlCall call(String name, SqlNode at, SqlNode... arguments) {
        return CallTranslation.named(name, at.getParserPosition(), List.of(arguments));
    }

    /** A lambda, as the parser would give it. */
    public static SqlCall lambda(Name parameter, SqlNode body) {
        return new ExtensionMarker.Prefix(
                        parameter + " ->", operands -> new Extension.Lambda(List.of(parameter), operands.get(0)))
                .createCall(body.getParserPosition(), body);
    }

    /** Parses one expression of SQL. */
    public static SqlNode expression(String text) {
        SqlSelect select = (SqlSelect)
                ((Statement.Query) Script.parse("SELECT " + text + " AS x").get(0)).body();
        return ((SqlCall) select.getSelectList().get(0)).operand(0);
    }

    /** The algebra that this query is, if it is {@code query { }}. Such a node has the kind {@code VALUES}. */
    public static Optional<Algebra> algebra(SqlNode node) {
        return loneValue(node)
                .map(SqlCall::getOperator)
                .filter(ExtensionMarker.Embedded.class::isInstance)
                .map(marker -> ((ExtensionMarker.Embedded) marker).algebra());
    }

    /** The SEARCH or CYCLE that the query of a WITH item stands for, if it does. */
    public static Optional<Extension> clause(SqlNode query) {
        return loneValue(query)
                .flatMap(Syntax::extension)
                .filter(clause -> clause instanceof Extension.Search || clause instanceof Extension.Cycle);
    }

    private static Optional<SqlCall> loneValue(SqlNode node) {
        return node.getKind() == SqlKind.VALUES
                        && node instanceof SqlCall values
                        && values.operand(0) instanceof SqlCall row
                        && row.operandCount() == 1
                        && row.operand(0) instanceof SqlCall cell
                ? Optional.of(cell)
                : Optional.empty();
    }

    /** The FROM clause as written. The row that is made up so that WHERE can stand alone is all at one place. */
    public static Optional<SqlNode> from(SqlSelect select) {
        SqlNode from = select.getFrom();
        boolean madeUp = from instanceof SqlCall values
                && values.getKind() == SqlKind.VALUES
                && values.operand(0) instanceof SqlCall row
                && row.operand(0) instanceof SqlLiteral cell
                && position(cell).equals(position(values));
        return madeUp ? Optional.empty() : Optional.ofNullable(from);
    }

    public static boolean isGroups(SqlWindow window) {
        return !window.isAllowPartial();
    }

    /** The parts of a name, in the case they were written in. The star of {@code t.*} is left out. */
    public static List<Name> names(SqlIdentifier identifier) {
        int count = identifier.names.size() - (identifier.isStar() ? 1 : 0);
        return IntStream.range(0, count)
                .mapToObj(part -> new Name(
                        identifier.names.get(part),
                        identifier.getComponentParserPosition(part).isQuoted()))
                .toList();
    }

    /** An alias, or the last part of a longer name. */
    public static Name name(SqlIdentifier identifier) {
        List<Name> parts = names(identifier);
        return parts.get(parts.size() - 1);
    }

    /** A number with its sign and every digit; it has an exponent exactly when it was written with one. */
    public static String number(SqlNumericLiteral literal) {
        BigDecimal value = literal.getValueAs(BigDecimal.class);
        return literal.isExact() ? value.toPlainString() : value.unscaledValue() + "e" + -value.scale();
    }

    static SqlParserPos place(Position position) {
        return new SqlParserPos(position.line(), position.column());
    }

    /** Where the node starts in its script. */
    public static Position position(SqlNode node) {
        SqlParserPos start = node.getParserPosition();
        return new Position(Math.max(1, start.getLineNum()), Math.max(1, start.getColumnNum()));
    }
}
