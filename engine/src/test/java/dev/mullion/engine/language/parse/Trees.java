package dev.mullion.engine.language.parse;

import dev.mullion.engine.value.Name;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlWindow;

/** Writes parsed trees in prefix form, reading them only as {@link Syntax} says to. */
final class Trees {
    private Trees() {}

    static SqlNode body(String query) {
        return ((Statement.Query) Script.parse(query).get(0)).body();
    }

    static SqlNode expression(String text) {
        return ((SqlCall) ((SqlSelect) body("SELECT " + text + " AS it"))
                        .getSelectList()
                        .get(0))
                .operand(0);
    }

    static String show(SqlNode node) {
        return Syntax.extension(node)
                .map(Trees::show)
                .or(() -> Syntax.algebra(node).map(algebra -> "{" + show(algebra) + "}"))
                .orElseGet(() -> plain(node));
    }

    static String show(Algebra algebra) {
        if (algebra instanceof Algebra.Reference reference) {
            return names(reference.name());
        }
        if (algebra instanceof Algebra.Join join) {
            return "(" + show(join.left()) + " " + join.kind() + " " + show(join.right())
                    + join.condition()
                            .map(condition -> " ON " + show(condition))
                            .orElse("") + ")";
        }
        if (algebra instanceof Algebra.SetOperation set) {
            return "(" + show(set.left()) + " " + set.kind() + " " + show(set.right()) + ")";
        }
        if (algebra instanceof Algebra.Filter filter) {
            return "filter[" + show(filter.condition()) + "] " + show(filter.input());
        }
        return algebra.getClass().getSimpleName();
    }

    private static String show(Extension extension) {
        if (extension instanceof Extension.Cast cast) {
            return (cast.mode() == Extension.Cast.Mode.LENIENT ? "try(" : "cast(") + show(cast.operand()) + ", "
                    + Types.name(cast.type()) + ")";
        }
        if (extension instanceof Extension.IntervalCount interval) {
            return "interval(" + show(interval.count()) + ", " + interval.unit() + ")";
        }
        if (extension instanceof Extension.AtTimeZone zoned) {
            return "zone(" + show(zoned.operand()) + ", " + show(zoned.zone()) + ")";
        }
        if (extension instanceof Extension.Arrow arrow) {
            return (arrow.asText() ? "text(" : "json(") + show(arrow.operand()) + ", " + show(arrow.key()) + ")";
        }
        return extension.toString();
    }

    private static String plain(SqlNode node) {
        if (node instanceof SqlIdentifier identifier) {
            return names(Syntax.names(identifier)) + (identifier.isStar() ? "*" : "");
        }
        if (node instanceof SqlNumericLiteral number) {
            return Syntax.number(number);
        }
        if (node instanceof SqlCharStringLiteral text) {
            return "'" + text.getValueAs(String.class) + "'";
        }
        if (node instanceof SqlLiteral literal) {
            return String.valueOf(literal.getValue());
        }
        if (node instanceof SqlDynamicParam parameter) {
            return "?" + parameter.getIndex();
        }
        if (node instanceof SqlNodeList list) {
            return "[" + all(list) + "]";
        }
        if (node instanceof SqlWindow window) {
            return Syntax.isGroups(window) ? "groups" : window.isRows() ? "rows" : "range";
        }
        SqlCall call = (SqlCall) node;
        return call.getOperator().getName() + "(" + all(call.getOperandList()) + ")";
    }

    private static String all(List<SqlNode> nodes) {
        return nodes.stream()
                .filter(node -> node != null && !(node instanceof SqlNodeList list && list.isEmpty()))
                .map(Trees::show)
                .collect(Collectors.joining(", "));
    }

    private static String names(List<Name> names) {
        return names.stream()
                .map(name -> name.quoted() ? "<" + name.text() + ">" : name.text())
                .collect(Collectors.joining("."));
    }
}
