package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.parse.Algebra;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Each;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOrderBy;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** Binds a query of any form: a statement's body, a definition's, a derived table or a subquery. */
final class QueryBinder {
    private QueryBinder() {}

    static Relation bind(SqlNode query, Environment environment) {
        return BindErrors.placed(query, () -> {
            environment.binding().size().addRelation();
            Optional<Algebra> algebra = Syntax.algebra(query);
            return algebra.isPresent()
                    ? new AlgebraBinder(environment.speakingAlgebra(true)).bind(algebra.get())
                    : sql(query, environment.speakingAlgebra(false));
        });
    }

    private static Relation sql(SqlNode query, Environment environment) {
        if (query instanceof SqlSelect select) {
            return SelectBinder.bind(select, List.of(), environment);
        }
        if (query instanceof SqlOrderBy tail) {
            return sortAndLimit(tail.query, tail, environment);
        }
        if (query instanceof SqlWith with) {
            return with(with, environment, inner -> bind(with.body, inner));
        }
        if (query instanceof SqlCall call && call.getOperator() instanceof SqlSetOperator operator) {
            return setOperation(call, operator, environment);
        }
        if (query.getKind() == SqlKind.VALUES) {
            return ValuesBinder.bind((SqlCall) query, environment);
        }
        if (query.getKind() == SqlKind.EXPLICIT_TABLE) {
            return new FromBinder(environment).bind(((SqlCall) query).operand(0));
        }
        throw BindErrors.at(query, ErrorCode.SYNTAX, "expected a query");
    }

    /** The parser puts ORDER BY around a WITH, but it belongs to the query inside and sees that one's input. */
    private static Relation sortAndLimit(SqlNode query, SqlOrderBy tail, Environment environment) {
        if (query instanceof SqlWith with) {
            return with(with, environment, inner -> sortAndLimit(with.body, tail, inner));
        }
        Relation sorted = query instanceof SqlSelect select
                ? SelectBinder.bind(select, tail.orderList, environment)
                : sort(bind(query, environment), tail.orderList, environment);
        ColumnScope none = new ColumnScope(environment, List.of());
        SqlNode offset = tail.offset;
        SqlNode fetch = tail.fetch;
        return sorted.limit(
                offset == null ? 0 : new ExpressionBinder(none, "OFFSET").count(offset),
                fetch == null
                        ? OptionalLong.empty()
                        : OptionalLong.of(new ExpressionBinder(none, "LIMIT").count(fetch)));
    }

    private static Relation sort(Relation rows, SqlNodeList order, Environment environment) {
        if (order.isEmpty()) {
            return rows;
        }
        SelectList list = new SelectList(Each.map(rows.visible(), NamedExpression::of));
        ExpressionBinder binder =
                new ExpressionBinder(new ColumnScope(environment, rows), "the ORDER BY of this query");
        return rows.sort(Each.map(order, key -> list.sortTerm(key, binder)));
    }

    private static Relation with(SqlWith with, Environment environment, Function<Environment, Relation> body) {
        List<CommonTable> tables = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (SqlNode node : with.withList) {
            SqlWithItem item = (SqlWithItem) node;
            if (item.recursive.booleanValue()) {
                throw BindErrors.unsupported(with, "WITH RECURSIVE");
            }
            if (!names.add(item.name.getSimple())) {
                throw BindErrors.at(
                        item.name, ErrorCode.DUPLICATE_NAME, "WITH names two tables " + item.name.getSimple());
            }
            environment.binding().size().addRelation();
            tables.add(new CommonTable(item, environment.with(List.copyOf(tables))));
        }
        Relation rows = body.apply(environment.with(tables));
        // Last first, since checking one uses those before it.
        for (int index = tables.size() - 1; index >= 0; index--) {
            tables.get(index).checkIfUnused();
        }
        return rows;
    }

    private static Relation setOperation(SqlCall call, SqlSetOperator operator, Environment environment) {
        Functions functions = environment.functions();
        if (call.getKind() == SqlKind.UNION) {
            List<Relation> inputs = Each.map(OperatorBinder.chain(call), input -> bind(input, environment));
            return SetOperations.union(functions, inputs, operator.isAll());
        }
        Relation left = bind(call.operand(0), environment);
        Relation right = bind(call.operand(1), environment);
        return call.getKind() == SqlKind.INTERSECT
                ? SetOperations.intersect(functions, left, right, operator.isAll())
                : SetOperations.except(functions, left, right, operator.isAll());
    }
}
