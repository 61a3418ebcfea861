package dev.mullion.plan;

import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import dev.mullion.plan.type.Values;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Shows expressions to people, in EXPLAIN and in the records of rules. Never sent to a database. */
public final class ExpressionText {

    private final List<String> names;

    private ExpressionText(List<String> names) {
        this.names = names;
    }

    /** An expression over the columns of the given operator. */
    public static String of(RexNode expression, RelNode input) {
        return of(expression, input.getRowType().getFieldNames());
    }

    public static String of(RexNode expression, List<String> names) {
        return new ExpressionText(names).text(expression);
    }

    private String text(RexNode node) {
        if (node instanceof RexInputRef reference) {
            return names.get(reference.getIndex());
        }
        if (node instanceof OuterValue outer) {
            return "outer#" + (outer.getIndex() + 1);
        }
        if (Slot.number(node).isPresent()) {
            return "?";
        }
        if (Constant.is(node)) {
            return constant(Constant.value(node), node.getType());
        }
        List<RexNode> operands = Expressions.operands(node);
        if (Expressions.is(node, Scalar.ROUTINE)) {
            return Constant.value(operands.get(0)) + list(operands.subList(1, operands.size()));
        }
        Optional<String> symbol = infix(node);
        if (symbol.isPresent()) {
            return operands.stream().map(this::operand).collect(Collectors.joining(" " + symbol.get() + " "));
        }
        return Subquery.of(node)
                .map(subquery -> subquery(subquery, operands))
                .or(() -> Expressions.form(node).map(form -> form(form, operands, node.getType())))
                .orElseGet(() -> Expressions.scalar(node).orElseThrow() + list(operands));
    }

    private static Optional<String> infix(RexNode node) {
        return Expressions.form(node)
                .flatMap(form -> form == Form.AND || form == Form.OR ? Optional.of(form.name()) : form.comparison())
                .or(() -> Expressions.scalar(node).flatMap(Scalar::symbol));
    }

    private String operand(RexNode node) {
        return infix(node).isPresent() ? "(" + text(node) + ")" : text(node);
    }

    private String list(List<RexNode> nodes) {
        return nodes.stream().map(this::text).collect(Collectors.joining(", ", "(", ")"));
    }

    private String form(Form form, List<RexNode> operands, RelDataType type) {
        RexNode first = operands.get(0);
        return switch (form) {
            case NOT -> "NOT " + operand(first);
            case IS_NULL, IS_NOT_NULL -> operand(first) + " " + form.name().replace('_', ' ');
            case NOT_DISTINCT -> operand(first) + " IS NOT DISTINCT FROM " + operand(operands.get(1));
            case IN -> operand(first) + " IN " + list(operands.subList(1, operands.size()));
            case CAST, TRY_CAST -> form + "(" + text(first) + " AS " + Types.shortName(type) + ")";
            case CASE -> caseText(operands);
            case AND, OR, EQUALS, NOT_EQUALS, LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL -> form + list(operands);
            case COALESCE, GREATEST, LEAST -> form + list(operands);
        };
    }

    private String caseText(List<RexNode> operands) {
        StringBuilder text = new StringBuilder("CASE");
        int last = operands.size() - 1;
        for (int index = 0; index < last; index += 2) {
            text.append(" WHEN ")
                    .append(text(operands.get(index)))
                    .append(" THEN ")
                    .append(text(operands.get(index + 1)));
        }
        return text + " ELSE " + text(operands.get(last)) + " END";
    }

    private String subquery(Subquery subquery, List<RexNode> operands) {
        List<RexNode> outer = subquery.outerValues(operands);
        String text = outer.isEmpty() ? "subquery" : "subquery" + list(outer);
        return switch (subquery.question()) {
            case VALUE, ROWS -> text;
            case EXISTS -> "EXISTS " + text;
            case IN -> operand(operands.get(0)) + " IN " + text;
        };
    }

    private static String constant(@Nullable Object value, RelDataType type) {
        if (value == null) {
            return "NULL";
        }
        Kind kind = Kind.of(type);
        if (kind.isNumber() || kind == Kind.BOOLEAN) {
            return Values.text(value).toUpperCase(Locale.ROOT);
        }
        String quoted = "'" + Values.text(value).replace("'", "''") + (kind == Kind.INSTANT ? "Z'" : "'");
        return kind == Kind.TEXT ? quoted : Types.shortName(type) + " " + quoted;
    }
}
