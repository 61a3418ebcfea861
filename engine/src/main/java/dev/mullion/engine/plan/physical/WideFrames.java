package dev.mullion.engine.plan.physical;

import dev.mullion.engine.run.window.FrameStates;
import dev.mullion.engine.run.window.WordQueue;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Plans;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.List;
import org.apache.calcite.rel.RelNode;

/**
 * Tells the windows that the executor could compute, but the rolling operator computes sooner. A row costs the executor
 * more the wider its frame is, and the operator the same, after a sort and a trip out of the executor.
 */
public final class WideFrames {
    private static final long LEAST_ROWS = 2_000;

    /** The executor computes a sum and a count. */
    private static final long LEAST_ROWS_OF_AVERAGE = 500;

    /** A frame is held on the heap, at 16 bytes a row, where the executor could spill it. */
    private static final long MOST_ROWS = 250_000;

    /** A leaf that sends join keys to others, or is sent theirs. They must all be read by one query of the executor. */
    public interface Linked {
        List<? extends RelNode> partners();
    }

    private WideFrames() {}

    /** Whether the operator is quicker for this call. */
    private static boolean gains(WindowCall call) {
        long width = call.frame().width().orElse(0);
        return width >= (call.function() == Aggregation.AVG ? LEAST_ROWS_OF_AVERAGE : LEAST_ROWS)
                && width <= MOST_ROWS
                && call.function() != Aggregation.COUNT_ROWS
                && FrameStates.computes(call)
                && WordQueue.fit(call.arguments().get(0).getType());
    }

    /** Whether it is quicker for this window, which no join keys need to pass. */
    public static boolean takes(Windowing window) {
        if (!gains(window.call())) {
            return false;
        }
        List<RelNode> within = Plans.operators(window);
        return within.stream().allMatch(node -> !(node instanceof Linked leaf) || within.containsAll(leaf.partners()));
    }
}
