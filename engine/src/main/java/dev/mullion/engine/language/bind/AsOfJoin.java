package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Frame;
import dev.mullion.plan.JoinKeys;
import dev.mullion.plan.Plans;
import dev.mullion.plan.SortKey;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/**
 * Binds ASOF JOIN, which gives each left row the nearest right row of its keys. The rows of both sides are put in one
 * order, in which each right row starts a run and hands its values to the left rows there. So the work is a sort, and
 * not a look at every pair.
 */
record AsOfJoin(Environment environment, Relation left, Relation right) {
    /** A comparison of something of the left row with something of the right. */
    private record Link(Form form, RexNode left, RexNode right) {}

    static Optional<Extension.AsOf> of(SqlJoin join) {
        return Optional.ofNullable(join.getCondition())
                .flatMap(condition -> Syntax.extension(terms(condition).get(0), Extension.AsOf.class));
    }

    Relation bind(SqlJoin join, JoinRelType type) {
        if (type != JoinRelType.INNER && type != JoinRelType.LEFT) {
            throw BindErrors.unsupported(join, "a RIGHT or FULL ASOF JOIN");
        }
        List<Name> using = Each.map(of(join).orElseThrow().using(), name -> {
            if (!(name instanceof SqlIdentifier column)) {
                throw BindErrors.at(name, ErrorCode.SYNTAX, "USING takes the names of columns");
            }
            return Syntax.name(column);
        });
        List<Field> fields = new ArrayList<>(JoinBinder.sideBySide(left, right));
        List<Link> links =
                using.isEmpty() ? written(Objects.requireNonNull(join.getCondition()), fields) : named(using, fields);
        List<Link> bounds = Each.filter(links, link -> link.form() != Form.EQUALS);
        if (bounds.size() != 1) {
            throw invalid();
        }
        return new Relation(
                nearest(
                        Each.concat(Each.filter(links, link -> link.form() == Form.EQUALS), bounds),
                        type == JoinRelType.LEFT),
                fields);
    }

    private static List<SqlNode> terms(SqlNode condition) {
        return condition.getKind() == SqlKind.AND ? OperatorBinder.chain((SqlCall) condition) : List.of(condition);
    }

    private List<Link> written(SqlNode condition, List<Field> fields) {
        ExpressionBinder binder = new ExpressionBinder(new ColumnScope(environment, fields), "ON");
        return terms(condition).stream()
                .skip(1)
                .flatMap(term -> Expressions.conjuncts(binder.filter(term)).stream())
                .map(test -> {
                    Form form = Expressions.form(test)
                            .filter(each -> each.comparison().isPresent() && each != Form.NOT_EQUALS)
                            .orElseThrow(AsOfJoin::invalid);
                    JoinKeys.Pair pair = JoinKeys.pair(
                                    Expressions.call(Form.EQUALS, Types.BOOLEAN, Expressions.operands(test)),
                                    left.width())
                            .orElseThrow(AsOfJoin::invalid);
                    return new Link(
                            pair.left().equals(Expressions.operands(test).get(0)) ? form : form.mirrored(),
                            pair.left(),
                            pair.right());
                })
                .toList();
    }

    /** The last column is the time. The right side's copies of the columns lose their bare names. */
    private List<Link> named(List<Name> using, List<Field> fields) {
        return Each.index(using.size(), index -> {
            Field first = new ColumnScope(environment, left).field(using.get(index));
            Field second = new ColumnScope(environment, right).field(using.get(index));
            int place = left.fields().size() + right.fields().indexOf(second);
            fields.set(place, fields.get(place).exposed(Field.Exposure.QUALIFIED));
            boolean last = index == using.size() - 1;
            List<RexNode> sides = environment
                    .functions()
                    .comparable(
                            List.of(Operand.of(first.reference()), Operand.of(second.reference())),
                            last ? Operator.GREATER_OR_EQUAL : Operator.EQUALS,
                            "the join on " + using.get(index));
            return new Link(last ? Form.GREATER_OR_EQUAL : Form.EQUALS, sides.get(0), sides.get(1));
        });
    }

    /** The links end with the inequality. The union's columns are the links' values, a mark of the right rows, and those of both sides. */
    private RelNode nearest(List<Link> links, boolean outer) {
        int mark = links.size();
        RelNode candidates =
                Plans.filter(right.plan(), Each.map(links, link -> Expressions.test(Form.IS_NOT_NULL, link.right())));
        RelNode rows = Plans.unionAll(List.of(side(left.plan(), links, true), side(candidates, links, false)));
        List<Integer> keys = Each.index(mark - 1, key -> key);
        Form form = links.get(mark - 1).form();
        boolean strict = form == Form.LESS || form == Form.GREATER;
        // A left row with no time comes before every right row.
        List<SortKey> order = List.of(
                new SortKey(mark - 1, form == Form.LESS || form == Form.LESS_OR_EQUAL, true),
                new SortKey(mark, false, strict));
        rows = new Windowing(
                rows,
                WindowCall.plain(
                        Aggregation.COUNT,
                        List.of(Expressions.column(rows, mark)),
                        keys,
                        order,
                        Frame.cumulative(),
                        "run"));
        int run = Plans.width(rows) - 1;
        List<Integer> result = new ArrayList<>(Each.index(left.width(), column -> mark + 1 + column));
        for (int column = mark + 1 + left.width(); column < run; column++) {
            rows = new Windowing(
                    rows,
                    WindowCall.plain(
                            Aggregation.FIRST_VALUE,
                            List.of(Expressions.column(rows, column)),
                            Each.concat(keys, List.of(run)),
                            List.of(SortKey.ascending(mark)),
                            Frame.cumulative(),
                            rows.getRowType().getFieldNames().get(column)));
            result.add(Plans.width(rows) - 1);
        }
        RexNode isLeft = Expressions.test(Form.IS_NULL, Expressions.column(rows, mark));
        return Plans.pick(
                Plans.filter(
                        rows,
                        outer
                                ? List.of(isLeft)
                                : List.of(
                                        isLeft,
                                        Expressions.test(
                                                Form.GREATER, Expressions.column(rows, run), Constant.of(0L)))),
                result);
    }

    private RelNode side(RelNode rows, List<Link> links, boolean isLeft) {
        Function<RelNode, List<RexNode>> absent =
                other -> Each.map(Plans.columnTypes(other), type -> Constant.of(null, type));
        List<RexNode> values = new ArrayList<>(Each.map(
                links,
                link -> Expressions.cast(
                        isLeft ? link.left() : link.right(),
                        environment
                                .functions()
                                .commonType(List.of(Operand.of(link.left()), Operand.of(link.right())), "ASOF JOIN"))));
        values.add(Constant.of(isLeft ? null : 1, Types.INTEGER));
        values.addAll(isLeft ? Expressions.columns(rows) : absent.apply(left.plan()));
        values.addAll(isLeft ? absent.apply(right.plan()) : Expressions.columns(rows));
        return Plans.project(
                rows,
                values,
                Stream.of(
                                Collections.nCopies(links.size(), "key"),
                                List.of("is_right"),
                                left.plan().getRowType().getFieldNames(),
                                right.plan().getRowType().getFieldNames())
                        .flatMap(List::stream)
                        .toList());
    }

    private static MullionException invalid() {
        return ErrorCode.INVALID_ARGUMENT.error(
                "the condition of an ASOF JOIN is equalities and one inequality, each between its two tables, with AND between them");
    }
}
