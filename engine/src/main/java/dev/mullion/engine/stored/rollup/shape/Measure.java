package dev.mullion.engine.stored.rollup.shape;

import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Each;
import dev.mullion.plan.GroupCall;
import java.util.List;
import org.apache.calcite.rex.RexNode;

/** An aggregate with its arguments spelled over a {@link FlatQuery}'s tables, so that two queries' can be compared. */
record Measure(Aggregation function, List<RexNode> arguments, boolean distinct, List<Object> order) {
    static Measure of(GroupCall call, FlatQuery input) {
        return new Measure(
                call.function(),
                Each.map(call.arguments(), input::inline),
                call.distinct(),
                call.order().stream()
                        .<Object>map(key -> List.of(input.columns().get(key.column()), key.renumber(column -> 0)))
                        .toList());
    }

    /** Another function of the first argument. */
    Measure as(Aggregation other) {
        return new Measure(other, arguments.stream().limit(1).toList(), distinct, order);
    }
}
