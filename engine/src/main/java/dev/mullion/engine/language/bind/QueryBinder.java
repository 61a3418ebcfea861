package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.parse.Algebra;
import dev.mullion.engine.language.parse.Extension;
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
        boolean withTies = !tail.orderList.isEmpty()
                && Syntax.extension(tail.orderList.get(0), Extension.WithTies.class)
                        .isPresent();
        List<SqlNode> order = tail.orderList.stream().skip(withTies ? 1 : 0).toList();
        Relation sorted = query instanceof SqlSelect select
                ? SelectBinder.bind(select, order, environment)
                : sort(bind(query, environment), order, environment);
        ColumnScope none = new ColumnScope(environment, List.of());
        SqlNode offset = tail.offset;
        SqlNode fetch = tail.fetch;
        long skipped = offset == null ? 0 : new ExpressionBinder(none, "OFFSET").count(offset);
        OptionalLong count = fetch == null
                ? OptionalLong.empty()
                : OptionalLong.of(new ExpressionBinder(none, "LIMIT").count(fetch));
        return withTies ? sorted.limitWithTies(skipped, count.orElseThrow()) : sorted.limit(skipped, count);
    }

    private static Relation sort(Relation rows, List<SqlNode> order, Environment environment) {
        if (order.isEmpty()) {
            return rows;
        }
        SelectList list = new SelectList(Each.map(rows.visible(), NamedExpression::of));
        ExpressionBinder binder =
                new ExpressionBinder(new ColumnScope(environment, rows), "the ORDER BY of this query");
        return rows.sort(list.sortTerms(order, binder));
    }

    static Relation with(SqlWith with, Environment environment, Function<Environment, Relation> body) {
        List<CommonTable> tables = new ArrayList<>();
        Set<String> names = new HashSet<>();
        List<SqlWithItem> items = Each.map(with.withList, SqlWithItem.class::cast);
        for (int index = 0; index < items.size(); index++) {
            SqlWithItem item = items.get(index);
            List<Extension> clauses = items.stream()
                    .skip(index + 1)
                    .map(next -> Syntax.clause(next.query))
                    .takeWhile(Optional::isPresent)
                    .flatMap(Optional::stream)
                    .toList();
            if (Syntax.clause(item.query).isPresent()) {
                continue;
            }
            if (!names.add(item.name.getSimple())) {
                throw BindErrors.at(
                        item.name, ErrorCode.DUPLICATE_NAME, "WITH names two tables " + item.name.getSimple());
            }
            environment.binding().size().addRelation();
            tables.add(new CommonTable(item, clauses, environment.with(List.copyOf(tables))));
        }
        Relation rows = body.apply(environment.with(List.copyOf(tables)));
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
