package dev.mullion.engine.plan.physical;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.engine.plan.cost.Estimate;
import dev.mullion.engine.source.SourceConvention;
import dev.mullion.plan.Aggregation;
import dev.mullion.plan.Frame;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.Optional;

/** The work of one window, which depends on who computes it. */
final class WindowCosts {
    private WindowCosts() {}

    /** The source is the one that was sent the window, if any was. */
    static Charge of(Windowing window, Estimate input, Optional<SourceConvention> source, Optional<JavaOperator> java) {
        WindowCall call = window.call();
        double rows = input.rows();
        if (java.filter(kind -> kind != JavaOperator.SORTING_WINDOW).isPresent()) {
            return new Charge(Charge.Cost.LINEAR, rows);
        }
        double sorting = window.sharesSort() ? rows : Work.sorting(rows);
        return recomputes(call, source)
                ? new Charge(Charge.Cost.RECOMPUTING, sorting + rows * frameRows(call, input))
                : new Charge(Charge.Cost.SORTING, sorting);
    }

    private static boolean recomputes(WindowCall call, Optional<SourceConvention> source) {
        if (call.function() == Aggregation.COLLECT || call.function() == Aggregation.STRING_AGG) {
            // Each result is as long as its frame.
            return true;
        }

        return call.frame().slides()
                && source.filter(each -> each.profile()
                                .support(Feature.OfWindow.of(call))
                                .recomputesFrames())
                        .isPresent();
    }

    /** Where nothing tells how many partitions there are, or how many rows an offset in values spans, a square root stands in. */
    private static double frameRows(WindowCall call, Estimate input) {
        double partition = input.rows();
        for (int key : call.partition()) {
            partition = Math.max(
                    1,
                    partition / Math.max(1, input.columns().get(key).distinct().orElse(Math.sqrt(partition))));
        }
        Frame frame = call.frame();
        if (frame.width().isPresent()) {
            return Math.min(partition, (double) frame.width().getAsLong());
        }
        boolean open = frame.start().equals(Frame.Bound.FIRST) || frame.end().equals(Frame.Bound.LAST);
        return open ? partition / 2 : Math.sqrt(partition);
    }
}
