package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.GroupCall;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Binds the queries inside an expression, in terms of the three questions that a {@link Subquery} can ask. */
final class SubqueryBinder {
    private static final RexNode UNKNOWN = Constant.of(null, Types.BOOLEAN);

    private final ExpressionBinder binder;
    private final Functions functions;

    SubqueryBinder(ExpressionBinder binder) {
        this.binder = binder;
        this.functions = binder.functions();
    }

    static boolean isQuery(SqlNode node) {
        return node.isA(SqlKind.QUERY);
    }

    Operand scalar(SqlNode query) {
        Inner inner = inner(query);
        checkWidth(inner, 1, query);
        return Operand.of(
                Subquery.value(inner.rows().unordered(), inner.correlation().values()));
    }

    /** The values of the query's one column as an array, in their order. */
    Operand array(SqlNode query) {
        if (!isQuery(query)) {
            throw BindErrors.at(
                    query, ErrorCode.SYNTAX, "ARRAY takes a query in parentheses, or values in square brackets");
        }
        Inner inner = inner(query);
        checkWidth(inner, 1, query);
        Relation rows = inner.rows();
        SelectBlock block = new SelectBlock(new ColumnScope(binder.environment(), rows), rows);
        Aggregate values = new Aggregate(
                Aggregation.COLLECT,
                functions.element(Operand.of(rows.visible().get(0).reference())));
        RexNode list = block.add(
                ListAggregates.shaped(values, "ARRAY", true, rows.orderTerms(), OptionalLong.empty()),
                Syntax.position(query));
        block.group(List.of(List.of()));
        RexNode whole = Subquery.value(
                block.rows()
                        .project(List.of(new NamedExpression("array", block.resolve(list))))
                        .unordered(),
                inner.correlation().values());
        return Operand.of(
                Expressions.call(Form.COALESCE, whole.getType(), List.of(whole, Constant.of("[]", whole.getType()))));
    }

    Operand exists(SqlNode query) {
        if (!isQuery(query)) {
            throw BindErrors.at(query, ErrorCode.SYNTAX, "EXISTS takes a query");
        }
        Inner inner = inner(query);
        return Operand.of(
                Subquery.exists(inner.rows().unordered(), inner.correlation().values()));
    }

    /** True if the comparison is true for some row of the query, else NULL if it is NULL for one, else false. */
    Operand any(Operator comparison, List<Operand> left, SqlNode query) {
        if (left.size() == 1) {
            return Operand.of(anyValue(comparison, left.get(0), query));
        }
        RexNode matches = someRow(comparison, left, query, test -> test);
        RexNode unsure = someRow(comparison, left, query, test -> Expressions.test(Form.IS_NULL, test));
        return Operand.of(Expressions.or(List.of(matches, Expressions.and(List.of(unsure, UNKNOWN)))));
    }

    /** IN where false may stand in for NULL, which spares a row of values its second look at the query. */
    Operand keepingIn(SqlNode row, SqlNode query) {
        List<Operand> left = binder.bind(RowValues.parts(row));
        return left.size() == 1
                ? any(Operator.EQUALS, left, query)
                : Operand.of(someRow(Operator.EQUALS, left, query, test -> test));
    }

    private RexNode anyValue(Operator comparison, Operand left, SqlNode query) {
        Inner inner = inner(query);
        checkWidth(inner, 1, query);
        Field field = inner.rows().visible().get(0);
        String place = comparison == Operator.EQUALS ? "IN" : comparison.symbol();
        List<RexNode> sides = functions.comparable(List.of(left, field.settled().operand()), comparison, place);
        RelNode values = inner.rows()
                .project(List.of(new NamedExpression(field.name(), sides.get(1))))
                .unordered();
        if (comparison == Operator.EQUALS) {
            return Subquery.in(sides.get(0), values, inner.correlation().values());
        }
        RelNode answer = againstExtremes(comparison, inner.correlation().capture(sides.get(0)), values);
        return Subquery.value(answer, inner.correlation().values());
    }

    /** Some value is above, below or other than the left one just if the greatest or the least is. */
    private RelNode againstExtremes(Operator comparison, RexNode left, RelNode values) {
        List<RexNode> value = Expressions.columns(values);
        RelNode summary = new Grouping(
                values,
                List.of(),
                List.of(
                        new GroupCall(Aggregation.MIN, value, "least"),
                        new GroupCall(Aggregation.MAX, value, "greatest"),
                        new GroupCall(Aggregation.COUNT, value, "known"),
                        new GroupCall(Aggregation.COUNT_ROWS, List.of(), "count")));
        List<RexNode> columns = Expressions.columns(summary);
        IntFunction<RexNode> against = column ->
                functions.value(functions.apply(comparison, Operand.of(left), Operand.of(columns.get(column))));
        List<RexNode> reasons = new ArrayList<>();
        if (comparison != Operator.LESS && comparison != Operator.LESS_OR_EQUAL) {
            reasons.add(against.apply(0));
        }
        if (comparison != Operator.GREATER && comparison != Operator.GREATER_OR_EQUAL) {
            reasons.add(against.apply(1));
        }
        reasons.add(Expressions.and(List.of(Expressions.test(Form.LESS, columns.get(2), columns.get(3)), UNKNOWN)));
        RexNode hasRows = Expressions.test(Form.GREATER, columns.get(3), Constant.of(0L));
        RexNode answer = Expressions.and(List.of(hasRows, Expressions.or(reasons)));
        return Plans.project(summary, List.of(answer), List.of("any"));
    }

    /** Whether the query has a row for which the comparison, as the wrapper sees it, is true. */
    private RexNode someRow(Operator comparison, List<Operand> left, SqlNode query, UnaryOperator<RexNode> wrapper) {
        Inner inner = inner(query);
        checkWidth(inner, left.size(), query);
        List<Operand> outer = Each.map(
                left,
                value -> PlanConstants.isUntyped(value)
                        ? value
                        : Operand.of(inner.correlation().capture(functions.value(value))));
        List<Operand> right =
                Each.map(inner.rows().visible(), field -> field.settled().operand());
        RexNode test = functions.value(new RowValues(functions).compare(comparison, outer, right));
        return Subquery.exists(
                inner.rows().filter(wrapper.apply(test)).unordered(),
                inner.correlation().values());
    }

    private Inner inner(SqlNode query) {
        Correlation correlation = new Correlation(binder);
        return new Inner(
                QueryBinder.bind(query, binder.environment().inside(binder.scope(), correlation)), correlation);
    }

    private static void checkWidth(Inner inner, int expected, SqlNode query) {
        int width = inner.rows().visible().size();
        if (width != expected) {
            throw BindErrors.at(
                    query,
                    ErrorCode.TYPE_MISMATCH,
                    "this subquery must give " + BindErrors.count(expected, "column") + ", not " + width);
        }
    }

    private record Inner(Relation rows, Correlation correlation) {}
}
