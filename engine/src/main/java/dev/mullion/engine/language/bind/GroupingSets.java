package dev.mullion.engine.language.bind;

import dev.mullion.plan.Constant;
import dev.mullion.plan.Each;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * Spells out the sets of keys that a GROUP BY stands for.
 *
 * @param key binds one key
 */
record GroupingSets(Function<SqlNode, RexNode> key) {
    /** Every way to take one set from each element. */
    List<List<RexNode>> of(List<SqlNode> elements) {
        List<List<RexNode>> sets = List.of(List.of());
        for (SqlNode element : elements) {
            List<List<RexNode>> earlier = sets;
            sets = BindErrors.placed(element, () -> product(earlier, element(element)));
        }
        return sets;
    }

    /** The sets with each key that a subtotal may leave out in its {@link #variable} form. */
    static List<List<RexNode>> withVariableKeys(List<List<RexNode>> sets) {
        return sets.size() == 1 ? sets : Each.map(sets, set -> Each.map(set, GroupingSets::variable));
    }

    /** A constant key is NULL in a subtotal, so it gets a form that is not folded nor taken for the same constant. */
    static RexNode variable(RexNode key) {
        return Constant.is(key) ? copy(key) : key;
    }

    /** The same value as another expression. */
    static RexNode copy(RexNode key) {
        return Expressions.call(Form.COALESCE, key.getType(), List.of(key, Constant.of(null, key.getType())));
    }

    private List<List<RexNode>> element(SqlNode node) {
        List<SqlNode> operands = node instanceof SqlCall call ? call.getOperandList() : List.of();
        List<List<RexNode>> sets = new ArrayList<>();
        if (node.getKind() == SqlKind.GROUP_BY_DISTINCT) {
            Set<Set<RexNode>> seen = new HashSet<>();
            return Each.filter(of(operands), set -> seen.add(Set.copyOf(set)));
        }
        if (node.getKind() == SqlKind.GROUPING_SETS) {
            for (SqlNode operand : operands) {
                sets.addAll(element(operand));
                PlanSize.checkGroupingSets(sets.size());
            }
            return sets;
        }
        if (node.getKind() == SqlKind.ROLLUP) {
            PlanSize.checkGroupingSets(operands.size() + 1L);
            sets.add(List.of());
            operands.forEach(operand -> sets.add(0, both(sets.get(0), keys(operand))));
            return sets;
        }
        if (node.getKind() == SqlKind.CUBE) {
            return operands.stream()
                    .map(operand -> List.of(keys(operand), List.<RexNode>of()))
                    .reduce(List.of(List.of()), GroupingSets::product);
        }
        return List.of(keys(node));
    }

    /** The keys of {@code a}, {@code (a, b)} or {@code ()}. */
    private List<RexNode> keys(SqlNode node) {
        List<SqlNode> parts = node instanceof SqlNodeList list ? list.getList() : RowValues.parts(node);
        return Each.map(parts, key);
    }

    private static List<List<RexNode>> product(List<List<RexNode>> firsts, List<List<RexNode>> seconds) {
        PlanSize.checkGroupingSets((long) firsts.size() * seconds.size());
        return firsts.stream()
                .flatMap(first -> seconds.stream().map(second -> both(first, second)))
                .toList();
    }

    private static List<RexNode> both(List<RexNode> first, List<RexNode> second) {
        PlanSize.checkColumns(first.size() + second.size());
        return Each.concat(first, second);
    }
}
