package dev.mullion.engine.language.parse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlBinaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;

/**
 * Calcite's grammar binds {@code ||} as tightly as {@code *}, and with it every operator that is carried as one. In SQL
 * they bind less tightly than arithmetic.
 */
final class Precedence {
    private static final Set<SqlKind> PRODUCTS = Set.of(SqlKind.TIMES, SqlKind.DIVIDE, SqlKind.MOD);

    private final List<SqlNode> operands = new ArrayList<>();

    /** Each stands after the operand of its index. */
    private final List<SqlOperator> operators = new ArrayList<>();

    private Precedence() {}

    static SqlCall regrouped(SqlCall call) {
        if (level(call) < 0) {
            return call;
        }
        Precedence chain = new Precedence();
        chain.add(call);
        return chain.operators.stream()
                                .map(operator -> level(operator) == 0)
                                .distinct()
                                .count()
                        == 1
                ? call
                : (SqlCall) chain.built(0, chain.operators.size());
    }

    /** A call in parentheses starts at the first of those, and not at its first operand. */
    static boolean isBare(SqlCall call) {
        return Syntax.position(call).equals(Syntax.position(call.operand(0)));
    }

    private void add(SqlCall call) {
        Deque<SqlCall> spine = new ArrayDeque<>(List.of(call));
        while (spine.element().operand(0) instanceof SqlCall left && level(left) >= 0 && isBare(left)) {
            spine.push(left);
        }
        operands.add(spine.element().operand(0));
        for (SqlCall link : spine) {
            operators.add(link.getOperator());
            if (link.operand(1) instanceof SqlCall right && level(right) >= 0 && isBare(right)) {
                add(right);
            } else {
                operands.add(link.operand(1));
            }
        }
    }

    private SqlNode built(int first, int last) {
        if (first == last) {
            return operands.get(first);
        }
        int loosest = first;
        for (int index = first; index < last; index++) {
            loosest = level(operators.get(index)) <= level(operators.get(loosest)) ? index : loosest;
        }
        return operators
                .get(loosest)
                .createCall(operands.get(first).getParserPosition(), built(first, loosest), built(loosest + 1, last));
    }

    private static int level(SqlCall call) {
        return call.operandCount() == 2 ? level(call.getOperator()) : -1;
    }

    private static int level(SqlOperator operator) {
        if (!(operator instanceof SqlBinaryOperator)) {
            return -1;
        }
        if (operator.getKind() == SqlKind.PLUS || operator.getKind() == SqlKind.MINUS) {
            return 1;
        }
        return PRODUCTS.contains(operator.getKind()) ? 2 : operator.getName().equals("||") ? 0 : -1;
    }
}
