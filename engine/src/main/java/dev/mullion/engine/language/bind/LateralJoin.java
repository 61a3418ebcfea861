package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.Lateral;
import dev.mullion.plan.Subquery;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Binds a join whose right side may read the columns of its left. */
record LateralJoin(Environment environment) {
    static boolean isLateral(SqlNode node) {
        return (node.getKind() == SqlKind.AS ? ((SqlCall) node).operand(0) : node).getKind() == SqlKind.LATERAL;
    }

    Relation bind(Relation left, SqlJoin join) {
        ExpressionBinder around = new ExpressionBinder(new ColumnScope(environment, left), "FROM");
        Correlation correlation = new Correlation(around);
        Environment inside = environment.inside(around.scope(), correlation);
        Relation right = new FromBinder(inside).bind(join.getRight());
        if (correlation.values().isEmpty()) {
            return new FromBinder(environment).join(join, left, right);
        }
        if (join.isNatural() || join.getConditionType() == JoinConditionType.USING) {
            throw BindErrors.unsupported(join, "USING or NATURAL with a table that reads the one before it");
        }
        SqlNode condition = join.getCondition();
        boolean outer = join.getJoinType() == JoinType.LEFT;
        if (condition == null && (outer || join.getJoinType() == JoinType.INNER)) {
            throw BindErrors.at(join, ErrorCode.SYNTAX, "this JOIN needs ON; ON TRUE takes every pair");
        }
        if (condition != null && outer) {
            right = right.filter(new ExpressionBinder(new ColumnScope(inside, right), "ON").filter(condition));
        }
        Relation joined = new Relation(
                new Lateral(left.plan(), Subquery.rows(right.plan(), correlation.values()), outer),
                JoinBinder.sideBySide(left, right));
        return condition == null || outer
                ? joined
                : joined.filter(new ExpressionBinder(new ColumnScope(environment, joined), "ON").filter(condition));
    }
}
