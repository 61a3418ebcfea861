package dev.mullion.engine.language.bind;

import dev.mullion.engine.catalog.GuardedTable;
import dev.mullion.engine.catalog.PolicyErrors;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.parse.Script;
import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Column;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Ordering;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.Scan;
import dev.mullion.plan.Scans;
import dev.mullion.plan.type.Kind;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;

/**
 * Puts a table behind its policy: the row filter, a fence that keeps the user's expressions from the rows that it
 * drops, and then the visible columns with their masks.
 */
final class PolicyExpansion {
    private static final Name GUARDED = new Name("the guarded table", true);

    private static final Set<ErrorCode> NOT_THE_POLICYS =
            EnumSet.of(ErrorCode.CANCELLED, ErrorCode.TIMEOUT, ErrorCode.SOURCE_UNREACHABLE, ErrorCode.BUSY);

    /** No error of these quotes an operand. */
    private static final Set<Scalar> DISCREET = EnumSet.of(
            Scalar.CONCAT,
            Scalar.LENGTH,
            Scalar.UPPER,
            Scalar.LOWER,
            Scalar.LIKE,
            Scalar.LEFT,
            Scalar.RIGHT,
            Scalar.SUBSTRING,
            Scalar.TRIM,
            Scalar.LTRIM,
            Scalar.RTRIM,
            Scalar.REPLACE,
            Scalar.POSITION,
            Scalar.MD5,
            Scalar.REPEAT,
            Scalar.LPAD,
            Scalar.RPAD,
            Scalar.YEAR,
            Scalar.MONTH,
            Scalar.DATE_TRUNC);

    private PolicyExpansion() {}

    static Relation expand(GuardedTable table, Binding binding) {
        Relation rows;
        try {
            rows = binding.insidePolicy(table, GUARDED, () -> bind(table, binding));
        } catch (MullionException failure) {
            throw NOT_THE_POLICYS.contains(failure.code())
                    ? failure
                    : PolicyErrors.denial(table.source() + "." + table.name(), failure);
        }
        RelNode plan = rows.unordered();
        boolean fallible = Plans.operators(plan).stream()
                .anyMatch(node -> node instanceof Grouping || !Plans.parts(node).allMatch(PolicyExpansion::isDiscreet));
        Scan.Veil veil = fallible ? Scan.Veil.FALLIBLE_POLICY : Scan.Veil.POLICY;
        // New fields, with no tie to a document through which a hidden one could be named.
        return Relation.of(Scans.replace(plan, scan -> scan.behind(veil)), Each.map(table.columns(), Column::name))
                .as(List.of(table.source(), table.schema(), table.name()));
    }

    /** A mask gives the column's own type, which is what the user's tools are told. */
    private static Relation bind(GuardedTable table, Binding binding) {
        Statement.Query query = (Statement.Query) Script.parse(text(table)).get(0);
        Relation rows = QueryBinder.bind(query.body(), Environment.of(binding, List.of()));
        Functions functions = binding.functions();
        return rows.project(Each.index(table.columns().size(), place -> {
            Column column = table.columns().get(place);
            Field field = rows.visible().get(place);
            return new NamedExpression(
                    column.name(),
                    table.masks().containsKey(column.name())
                            ? functions.value(functions.cast(field.operand(), column.type()))
                            : field.reference());
        }));
    }

    private static String text(GuardedTable table) {
        String alias = " AS " + quoted(table.name());
        String from = quoted(GUARDED.text()) + alias;
        if (!table.filters().isEmpty()) {
            from = "(SELECT " + Each.text(table.whole().columns(), column -> quoted(column.name())) + " FROM " + from
                    + " WHERE " + String.join(" OR ", table.filters()) + " LIMIT " + Ordering.FENCE + ")" + alias;
        }
        return "SELECT "
                + Each.text(
                        table.columns(),
                        column -> "(" + table.masks().getOrDefault(column.name(), quoted(column.name())) + "\n)")
                + " FROM " + from;
    }

    private static boolean isDiscreet(RexNode part) {
        if (Expressions.is(part, Form.CAST)) {
            return Kind.of(part.getType()) == Kind.TEXT
                    || !Expressions.unwidened(part).equals(part);
        }
        return Constant.is(part)
                || Expressions.scalar(part).map(DISCREET::contains).orElse(true);
    }

    private static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
