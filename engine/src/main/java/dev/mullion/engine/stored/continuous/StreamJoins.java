package dev.mullion.engine.stored.continuous;

import dev.mullion.engine.language.bind.AppendedRows;
import dev.mullion.engine.stored.continuous.StreamProperties.Edge;
import dev.mullion.plan.Expressions;
import dev.mullion.plan.Form;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;

/** The joins that a continuous query may hold: to an ordinary table, or of two windowed inputs on their window. */
final class StreamJoins {
    private StreamJoins() {}

    /** At least one side is streamed. A filter just above an inner join counts as part of its condition. */
    static StreamProperties of(
            Join join, Optional<StreamProperties> left, Optional<StreamProperties> right, List<RexNode> filtersAbove) {
        JoinRelType type = join.getJoinType();
        int width = Plans.width(join.getLeft());
        Optional<StreamProperties> moved = right.map(side -> shifted(side, width));
        if (left.isPresent() && moved.isPresent()) {
            List<RexNode> conditions = new ArrayList<>(Expressions.conjuncts(join.getCondition()));
            conditions.addAll(type == JoinRelType.INNER ? filtersAbove : List.of());
            return both(type, left.get(), moved.get(), conditions);
        }
        if (left.isPresent() ? type.generatesNullsOnLeft() : type.generatesNullsOnRight() || !type.projectsRight()) {
            throw StreamProperties.blocking(
                    "a join that keeps the rows of an ordinary table",
                    "use an inner join, or put APPENDS on the kept side");
        }
        return left.or(() -> moved).orElseThrow();
    }

    private static StreamProperties both(
            JoinRelType type, StreamProperties left, StreamProperties right, List<RexNode> conditions) {
        if (left.windows().isEmpty() || !left.windows().equals(right.windows())) {
            throw StreamProperties.blocking(
                    "a join of two APPENDS", "read both through TUMBLE or HOP, with the same windows");
        }
        Map<RexNode, Edge> edges = new HashMap<>();
        boolean onWindow = false;
        for (Map.Entry<RexNode, Edge> one : left.edges().entrySet()) {
            for (Map.Entry<RexNode, Edge> other : right.edges().entrySet()) {
                if (one.getValue() != other.getValue()) {
                    continue;
                }
                for (List<RexNode> pair :
                        List.of(List.of(one.getKey(), other.getKey()), List.of(other.getKey(), one.getKey()))) {
                    onWindow |= conditions.contains(Expressions.call(Form.EQUALS, Types.BOOLEAN, pair));
                    // After a full join, only this is never NULL.
                    edges.put(Expressions.call(Form.COALESCE, one.getKey().getType(), pair), one.getValue());
                }
            }
        }
        if (!onWindow) {
            throw StreamProperties.blocking(
                    "a join of two windowed inputs", "join them on their window, as in ON a.window_end = b.window_end");
        }
        if (!type.projectsRight()) {
            edges.clear();
        } else if (!type.generatesNullsOnRight()) {
            edges.putAll(right.edges());
        }
        if (!type.generatesNullsOnLeft()) {
            edges.putAll(left.edges());
        }
        Map<AppendedRows, RexNode> clocks = new HashMap<>(left.clocks());
        clocks.putAll(right.clocks());
        return new StreamProperties(left.windows(), edges, Map.of(), clocks);
    }

    private static StreamProperties shifted(StreamProperties side, int by) {
        Map<RexNode, Edge> edges = new HashMap<>();
        side.edges().forEach((value, edge) -> edges.put(Expressions.renumber(value, column -> column + by), edge));
        Map<Integer, Map<AppendedRows, RexNode>> origins = new HashMap<>();
        side.origins().forEach((column, ways) -> origins.put(column + by, ways));
        return new StreamProperties(side.windows(), edges, origins, side.clocks());
    }
}
