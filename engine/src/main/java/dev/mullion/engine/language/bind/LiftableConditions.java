package dev.mullion.engine.language.bind;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.jspecify.annotations.Nullable;

/** Finds the tests that a statement's own WHERE and ON clauses are made of. */
final class LiftableConditions {
    private LiftableConditions() {}

    /**
     * The operands of those clauses' AND, OR and NOT, by identity, since a definition or a view has tests at the same
     * positions of another text. Select lists are left out: the text of an item is its label.
     */
    static Set<SqlNode> of(SqlNode query) {
        Set<SqlNode> tests = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<SqlNode> waiting = new ArrayDeque<>(List.of(query));
        while (!waiting.isEmpty()) {
            SqlNode node = waiting.pop();
            if (node instanceof SqlSelect select) {
                addTests(select.getWhere(), tests);
                Stream.of(select.getFrom(), select.getWhere())
                        .filter(Objects::nonNull)
                        .forEach(waiting::push);
                continue;
            }
            if (node instanceof SqlJoin join) {
                addTests(join.getCondition(), tests);
            }
            List<? extends @Nullable SqlNode> children = node instanceof SqlCall call
                    ? call.getOperandList()
                    : node instanceof SqlNodeList list ? list : List.of();
            children.stream().filter(Objects::nonNull).forEach(waiting::push);
        }
        return tests;
    }

    private static void addTests(@Nullable SqlNode condition, Set<SqlNode> tests) {
        Deque<SqlNode> waiting = new ArrayDeque<>(Stream.ofNullable(condition).toList());
        while (!waiting.isEmpty()) {
            SqlNode node = waiting.pop();
            if (node.getKind() == SqlKind.AND || node.getKind() == SqlKind.OR || node.getKind() == SqlKind.NOT) {
                waiting.addAll(((SqlCall) node).getOperandList());
            } else {
                tests.add(node);
            }
        }
    }
}
