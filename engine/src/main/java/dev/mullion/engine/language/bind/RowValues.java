package dev.mullion.engine.language.bind;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.function.Functions;
import dev.mullion.engine.language.function.Operand;
import dev.mullion.engine.language.function.Operator;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Kind;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Compares rows such as {@code (a, b)} by comparing their values. A single value is a row of one. */
record RowValues(Functions functions) {
    static List<SqlNode> parts(SqlNode node) {
        return node.getKind() == SqlKind.ROW ? ((SqlCall) node).getOperandList() : List.of(node);
    }

    Operand compare(Operator comparison, List<Operand> left, List<Operand> right) {
        if (left.size() != right.size() && (isRow(left) || isRow(right))) {
            return functions.apply(comparison, value(left), value(right));
        }
        if (left.size() != right.size() || left.isEmpty()) {
            throw ErrorCode.TYPE_MISMATCH.error(
                    "cannot compare " + BindErrors.count(left.size(), "value") + " with " + right.size());
        }
        boolean same = comparison == Operator.EQUALS || comparison == Operator.IS_NOT_DISTINCT_FROM;
        if (same || comparison == Operator.NOT_EQUALS || comparison == Operator.IS_DISTINCT_FROM) {
            return join(
                    same ? Operator.AND : Operator.OR,
                    Each.index(left.size(), index -> functions.apply(comparison, left.get(index), right.get(index))));
        }
        // The first pair that differs decides.
        Operator strict =
                comparison == Operator.LESS || comparison == Operator.LESS_OR_EQUAL ? Operator.LESS : Operator.GREATER;
        int last = left.size() - 1;
        Operand result = functions.apply(comparison, left.get(last), right.get(last));
        for (int index = last - 1; index >= 0; index--) {
            Operand tied = functions.apply(Operator.EQUALS, left.get(index), right.get(index));
            result = functions.apply(
                    Operator.OR,
                    functions.apply(strict, left.get(index), right.get(index)),
                    functions.apply(Operator.AND, tied, result));
        }
        return result;
    }

    /** The values as one. */
    Operand value(List<Operand> values) {
        return values.size() == 1 ? values.get(0) : functions.apply(Operator.ROW, values);
    }

    private static boolean isRow(List<Operand> values) {
        return values.size() == 1
                && values.get(0) instanceof Operand.Typed typed
                && Kind.of(typed.node().getType()) == Kind.ROW;
    }

    /** AND or OR of one or more tests. */
    Operand join(Operator connective, List<Operand> tests) {
        return tests.size() == 1 ? tests.get(0) : functions.apply(connective, tests);
    }
}
