package dev.mullion.engine.language.bind;

import dev.mullion.plan.Each;
import dev.mullion.plan.Frame;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexNode;

/**
 * A call with its window, whose keys are still expressions.
 *
 * @param offsets the frame's computed offsets, which its bounds name by their places here
 */
record Window(
        Aggregate call,
        boolean ignoreNulls,
        List<RexNode> partition,
        List<SortTerm> order,
        Frame frame,
        List<RexNode> offsets) {
    Window(Aggregate call, List<RexNode> partition, List<SortTerm> order, Frame frame) {
        this(call, false, partition, order, frame, List.of());
    }

    Window ignoringNulls() {
        return new Window(call, true, partition, order, frame, offsets);
    }

    /** All the expressions that it reads. */
    List<RexNode> parts() {
        return Stream.of(call.arguments(), partition, Each.map(order, SortTerm::value), offsets)
                .flatMap(List::stream)
                .toList();
    }
}
