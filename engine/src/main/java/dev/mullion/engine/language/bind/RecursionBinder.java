package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.Recursion;
import dev.mullion.plan.Subquery;
import dev.mullion.plan.WorkingRows;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Minus;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;

/** Binds one use of a table of WITH RECURSIVE. */
final class RecursionBinder {
    private static final int MOST_WIDENINGS = 8;

    /** The most decimals that a number keeps if each step gives it more. */
    private static final int GROWING_SCALE = 16;

    private final SqlWithItem item;
    private final String name;
    private final RecursionPaths paths;

    /** What the table's name means inside its own query. */
    private record Itself(String name, Supplier<Relation> rows) implements NamedQuery {
        @Override
        public Relation use(Environment user) {
            return rows.get();
        }
    }

    RecursionBinder(SqlWithItem item, List<Extension> clauses) {
        this.item = item;
        this.name = item.name.getSimple();
        this.paths = new RecursionPaths(clauses);
    }

    Relation bind(Environment environment) {
        return bind(item.query, environment);
    }

    private Relation bind(SqlNode query, Environment environment) {
        Environment early = environment.with(List.of(new Itself(name, () -> {
            throw invalid("can be read only after the UNION of its own query, which has no ORDER BY or LIMIT");
        })));
        if (query instanceof SqlWith with) {
            return QueryBinder.with(with, early, inner -> bind(with.body, inner));
        }
        if (query.getKind() != SqlKind.UNION || !(query instanceof SqlCall union)) {
            return CommonTable.labelled(QueryBinder.bind(query, early), item, environment);
        }
        Relation seed = CommonTable.labelled(QueryBinder.bind(union.operand(0), early), item, environment);
        return recursion(seed, union.operand(1), ((SqlSetOperator) union.getOperator()).isAll(), environment);
    }

    /** The step is bound anew until the columns' types hold both what it reads and what it gives. */
    private Relation recursion(Relation seed, SqlNode query, boolean all, Environment environment) {
        Functions functions = environment.functions();
        int number = environment.binding().nextRecursion();
        List<RelDataType> types = Each.map(seed.visible(), Field::type);
        for (int round = 0; round < MOST_WIDENINGS; round++) {
            Relation first = paths.started(SetOperations.converted(functions, seed, types, "UNION"), environment);
            Relation working = paths.working(
                    Relation.of(
                            new WorkingRows(
                                    first.plan().getCluster(), first.unordered().getRowType(), name, number),
                            first.names()),
                    environment);
            Relation step =
                    QueryBinder.bind(paths.carrying(query), environment.with(List.of(new Itself(name, () -> working))));
            if (!readsOnce(step.plan(), number)) {
                return SetOperations.union(functions, List.of(seed, step), all);
            }
            if (step.visible().size() != first.visible().size()) {
                throw invalid("has " + BindErrors.count(types.size(), "column")
                        + " before its UNION, and another number after it");
            }
            List<RelDataType> before = types;
            boolean again = round > 0;
            types = Each.index(
                    types.size(),
                    column -> widened(
                            functions,
                            seed.visible().get(column),
                            step.visible().get(column),
                            before.get(column),
                            again));
            if (types.equals(before)) {
                RelNode next = paths.continued(
                                SetOperations.converted(
                                                functions,
                                                rounded(functions, step, types),
                                                Each.map(first.visible(), Field::type),
                                                "UNION")
                                        .renamed(first.names(), name),
                                environment)
                        .unordered();
                if (!all
                        && !Plans.columnTypes(next).stream()
                                .allMatch(type -> Kind.of(type).equalsAsCarried())) {
                    throw ErrorCode.UNSUPPORTED.error(
                            "a recursion with UNION over arrays, rows, JSON or intervals is not supported; use UNION ALL, with CYCLE");
                }
                return Relation.of(new Recursion(first.unordered(), next, name, number, all), first.names());
            }
        }
        throw invalid("has a column whose type changes with each step; CAST it");
    }

    private static RelDataType widened(Functions functions, Field seed, Field step, RelDataType before, boolean again) {
        RelDataType type = functions.commonType(
                List.of(again ? Operand.of(new RexInputRef(0, before)) : seed.operand(), step.operand()),
                "a column of a recursion");
        if (!again || Kind.of(type) != Kind.DECIMAL || type.equals(before)) {
            return type;
        }
        return Types.decimal(
                Types.MAX_PRECISION,
                type.getScale() > Types.scale(before) ? Math.max(GROWING_SCALE, Types.scale(before)) : type.getScale());
    }

    private static Relation rounded(Functions functions, Relation step, List<RelDataType> types) {
        List<Field> fields = step.visible();
        return step.project(Each.index(fields.size(), column -> {
            NamedExpression value = NamedExpression.of(fields.get(column));
            boolean finer = column < types.size()
                    && Kind.of(types.get(column)) == Kind.DECIMAL
                    && Types.scale(value.value().getType()) > types.get(column).getScale();
            return finer
                    ? value.with(functions.value(functions.call(
                            "_ROUNDED_LIKE",
                            List.of(value.operand(), Operand.of(Constant.of(null, types.get(column)))))))
                    : value;
        }));
    }

    /** False if the step does not read the working rows at all. Fails where more of them could take rows from its result. */
    private boolean readsOnce(RelNode step, int number) {
        Predicate<RelNode> reads =
                plan -> Plans.has(plan, node -> node instanceof WorkingRows rows && rows.number() == number);
        if (Each.filter(Plans.all(step, WorkingRows.class), reads).size() > 1) {
            throw invalid("can be read only once in its own query");
        }
        for (RelNode node : Plans.operators(step)) {
            boolean padded = node instanceof Join join
                    && ((join.getJoinType().generatesNullsOnLeft() && reads.test(join.getLeft()))
                            || (join.getJoinType() != JoinRelType.INNER
                                    && join.getJoinType() != JoinRelType.RIGHT
                                    && reads.test(join.getRight())));
            boolean summed =
                    node instanceof Grouping grouping && grouping.sets().contains(List.of()) && reads.test(node);
            if (padded
                    || summed
                    || (node instanceof Minus && reads.test(node.getInput(1)))
                    || Subquery.within(node).stream().map(Subquery::plan).anyMatch(reads)) {
                throw invalid(
                        "cannot be read by its own query in a subquery, under an aggregate with no GROUP BY, after EXCEPT, or on the padded side of an outer join");
            }
        }
        return reads.test(step);
    }

    private MullionException invalid(String detail) {
        return ErrorCode.UNSUPPORTED.error("the recursive table " + name + " " + detail);
    }
}
