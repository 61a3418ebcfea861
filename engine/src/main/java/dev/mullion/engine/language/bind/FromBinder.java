package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.Extension;
import dev.mullion.engine.language.parse.Syntax;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.Each;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;

/** Binds a FROM clause. */
record FromBinder(Environment environment) {
    Relation bind(SqlNode node) {
        return BindErrors.placed(node, () -> {
            if (node instanceof SqlIdentifier name && !name.isStar()) {
                return TableBinder.named(Syntax.names(name), environment);
            }
            if (node instanceof SqlJoin join) {
                return joins(join);
            }
            if (UnnestBinder.isUnnest(node)) {
                return new UnnestBinder(environment).bind(environment.binding().oneRow(), node, false);
            }
            if (node.getKind() == SqlKind.AS) {
                List<SqlNode> operands = ((SqlCall) node).getOperandList();
                SqlIdentifier alias = (SqlIdentifier) operands.get(1);
                return renamed(bind(operands.get(0)), alias, operands.subList(2, operands.size()))
                        .as(List.of(alias.getSimple()));
            }
            if (node.getKind() == SqlKind.LATERAL) {
                return bind(((SqlCall) node).operand(0));
            }
            if (node instanceof SqlSelect select
                    && select.getWhere() instanceof SqlCall marker
                    && Syntax.extension(marker).orElse(null) instanceof Extension.TableOperator operator) {
                return new TableOperators(environment, bind(Objects.requireNonNull(select.getFrom()))).apply(operator);
            }
            if (SubqueryBinder.isQuery(node)) {
                return QueryBinder.bind(node, environment).as(List.of());
            }
            if (node.getKind() == SqlKind.COLLECTION_TABLE) {
                SqlNode call = ((SqlCall) node).operand(0);
                return new TableFunctions(environment)
                        .bind(call)
                        .orElseGet(() -> new GeneratorBinder(environment).bind(call));
            }
            throw BindErrors.unsupported(node, node.getKind().name().replace('_', ' ') + " in FROM");
        });
    }

    /** The table with the column names that follow its alias. */
    Relation renamed(Relation table, SqlIdentifier alias, List<SqlNode> columns) {
        List<String> names = Each.map(
                columns,
                column -> environment
                        .compatibility()
                        .folded(Syntax.name((SqlIdentifier) column))
                        .text());
        return BindErrors.placed(alias, () -> table.renamed(names, alias.getSimple()));
    }

    /** The parser treats a comma as one more join, but it binds less tightly: {@code a, (b RIGHT JOIN c)}. */
    private Relation joins(SqlJoin last) {
        Deque<SqlJoin> steps = new ArrayDeque<>();
        SqlNode first = last;
        while (first instanceof SqlJoin join) {
            steps.addFirst(join);
            first = join.getLeft();
        }
        List<Relation> items = new ArrayList<>();
        Set<List<String>> names = new HashSet<>();
        Relation item = distinctlyNamed(first, names);
        boolean merged = false;
        for (SqlJoin step : steps) {
            if (mayReadLeft(step)) {
                // It may read any table before it, so those are joined first.
                merged |= !items.isEmpty() || step.getJoinType() == JoinType.COMMA;
                items.add(item);
                Relation before = items.stream().reduce(JoinBinder::cross).orElseThrow();
                items.clear();
                item = LateralJoin.isLateral(step.getRight())
                        ? new LateralJoin(environment).bind(before, step)
                        : new UnnestBinder(environment).join(before, step);
                claimNames(
                        step.getRight(), Each.filter(item.fields(), field -> field.column() >= before.width()), names);
                continue;
            }
            merged &= step.getJoinType() != JoinType.COMMA;
            if (merged && type(step).generatesNullsOnLeft()) {
                throw BindErrors.unsupported(step, "a RIGHT or FULL JOIN after a comma and UNNEST or LATERAL");
            }
            Relation left = item;
            Relation right = distinctlyNamed(step.getRight(), names);
            if (step.getJoinType() == JoinType.COMMA) {
                items.add(left);
                item = right;
            } else {
                item = BindErrors.placed(step, () -> join(step, left, right));
            }
        }
        items.add(item);
        return items.stream().reduce(JoinBinder::cross).orElseThrow();
    }

    /** Rows that depend on each left row cannot be kept without one. */
    private static boolean mayReadLeft(SqlJoin join) {
        boolean matchesNames = join.isNatural() || join.getConditionType() == JoinConditionType.USING;
        return !type(join).generatesNullsOnLeft()
                && AsOfJoin.of(join).isEmpty()
                && (LateralJoin.isLateral(join.getRight())
                        || (UnnestBinder.isUnnest(join.getRight())
                                && !matchesNames
                                && UnnestBinder.hasNames(join.getRight())));
    }

    private Relation distinctlyNamed(SqlNode node, Set<List<String>> taken) {
        Relation table = bind(node);
        claimNames(node, table.fields(), taken);
        return table;
    }

    private static void claimNames(SqlNode node, List<Field> fields, Set<List<String>> taken) {
        for (List<String> name :
                fields.stream().map(Field::qualifier).distinct().toList()) {
            if (!name.isEmpty() && !taken.add(name)) {
                throw BindErrors.at(
                        node,
                        ErrorCode.DUPLICATE_NAME,
                        "two tables in FROM are named " + name.get(name.size() - 1) + "; give each its own alias");
            }
        }
    }

    Relation join(SqlJoin join, Relation left, Relation right) {
        JoinRelType type = type(join);
        SqlNode condition = join.getCondition();
        boolean cross = join.getJoinType() == JoinType.CROSS || join.getJoinType() == JoinType.COMMA;
        if (AsOfJoin.of(join).isPresent()) {
            return new AsOfJoin(environment, left, right).bind(join, type);
        }
        if (condition == null) {
            if (cross == join.isNatural()) {
                throw ErrorCode.SYNTAX.error(cross ? "a CROSS JOIN cannot be NATURAL" : "this JOIN needs ON or USING");
            }
            return cross ? JoinBinder.cross(left, right) : JoinBinder.natural(environment, left, right, type);
        }
        if (cross || join.isNatural()) {
            throw ErrorCode.SYNTAX.error("a CROSS or NATURAL JOIN takes neither ON nor USING");
        }
        if (join.getConditionType() == JoinConditionType.ON) {
            return JoinBinder.on(environment, left, right, type, condition);
        }
        List<Name> names = Each.map(((SqlNodeList) condition), name -> Syntax.name((SqlIdentifier) name));
        return BindErrors.placed(condition, () -> JoinBinder.using(environment, left, right, type, names));
    }

    private static JoinRelType type(SqlJoin join) {
        return switch (join.getJoinType()) {
            case INNER, CROSS, COMMA -> JoinRelType.INNER;
            case LEFT -> JoinRelType.LEFT;
            case RIGHT -> JoinRelType.RIGHT;
            case FULL -> JoinRelType.FULL;
            case LEFT_SEMI_JOIN -> JoinRelType.SEMI;
            case LEFT_ANTI_JOIN -> JoinRelType.ANTI;
            case ASOF, LEFT_ASOF -> throw BindErrors.unsupported(join, "ASOF JOIN");
        };
    }
}
