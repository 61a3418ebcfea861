package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Each;
import dev.mullion.plan.InlineRows;
import dev.mullion.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnnestOperator;

/** Binds SQL's {@code UNNEST(array) [WITH ORDINALITY] [AS alias [(element [, position])]]}. */
record UnnestBinder(Environment environment) {
    static boolean isUnnest(SqlNode node) {
        return (node.getKind() == SqlKind.AS ? ((SqlCall) node).operand(0) : node).getKind() == SqlKind.UNNEST;
    }

    /** The relation so far, joined to the elements of an array that it holds. */
    Relation join(Relation left, SqlJoin join) {
        SqlNode condition = join.getCondition();
        JoinType type = join.getJoinType();
        boolean plain = condition == null
                || (condition instanceof SqlLiteral literal && Objects.equals(literal.getValue(), true));
        boolean inner = type == JoinType.COMMA || type == JoinType.CROSS || type == JoinType.INNER;
        if (join.isNatural()
                || join.getConditionType() == JoinConditionType.USING
                || !(inner || (type == JoinType.LEFT && plain))) {
            throw BindErrors.at(
                    join.getRight(),
                    ErrorCode.UNSUPPORTED,
                    "UNNEST can follow a comma, CROSS JOIN, JOIN ... ON, or LEFT JOIN ... ON TRUE");
        }
        Relation joined = bind(left, join.getRight(), !inner);
        return condition == null || plain
                ? joined
                : joined.filter(new ExpressionBinder(new ColumnScope(environment, joined), "ON").filter(condition));
    }

    Relation bind(Relation left, SqlNode node, boolean outer) {
        return BindErrors.placed(node, () -> {
            List<SqlNode> parts = node.getKind() == SqlKind.AS ? ((SqlCall) node).getOperandList() : List.of(node);
            SqlCall call = (SqlCall) parts.get(0);
            if (call.operandCount() != 1) {
                throw BindErrors.unsupported(call, "UNNEST of several arrays at once");
            }
            environment.binding().size().addRelation();
            Unnest rows = Unnest.of(environment.binding(), left, array(left, call.operand(0)), outer);
            String name = parts.size() > 1 ? ((SqlIdentifier) parts.get(1)).getSimple() : "unnest";
            List<Field> added = new ArrayList<>(List.of(rows.element().named(name)));
            if (((SqlUnnestOperator) call.getOperator()).withOrdinality) {
                added.add(rows.position());
            }
            // An array that stands alone gives its elements in their order.
            List<SortKey> order = left.width() == 0 && left.plan() instanceof InlineRows
                    ? List.of(SortKey.ascending(rows.position().column()))
                    : List.of();
            Relation elements = new Relation(rows.plan(), added, order, !order.isEmpty());
            if (parts.size() > 1) {
                elements = FromBinder.renamed(elements, (SqlIdentifier) parts.get(1), parts.subList(2, parts.size()))
                        .as(List.of(name));
            }
            return elements.withFields(Each.concat(left.fields(), elements.fields()));
        });
    }

    private NamedExpression array(Relation left, SqlNode node) {
        ColumnScope scope = new ColumnScope(environment, left);
        return node instanceof SqlIdentifier name && !name.isStar()
                ? scope.array(Syntax.names(name), Syntax.position(name))
                : new ExpressionBinder(scope, "UNNEST").output(node, "its argument");
    }
}
