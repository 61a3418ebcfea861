package dev.mullion.engine.plan.place;

import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.plan.WindowCall;
import dev.mullion.plan.Windowing;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.calcite.rel.RelNode;

/** KEEP-WIDE-FRAME. A source that computes each sliding frame afresh works in proportion to its width, and the engine does not. */
final class KeepWideFrame extends KeepRule {
    private static final int MOST_RECOMPUTED_ROWS = 100;

    KeepWideFrame() {
        super("KEEP-WIDE-FRAME", KeptReason.Cause.SLOWER);
    }

    @Override
    Optional<String> objection(RelNode operator, Supplier<Profile> source) {
        if (!(operator instanceof Windowing window)) {
            return Optional.empty();
        }
        WindowCall call = window.call();
        boolean wide = call.frame().slides() && call.frame().width().orElse(Long.MAX_VALUE) > MOST_RECOMPUTED_ROWS;
        return wide && source.get().support(Feature.OfWindow.of(call)).recomputesFrames()
                ? Optional.of(source.get().dialect().title() + " recomputes " + call.function()
                        + " for every row of a sliding frame, and this one may hold more than " + MOST_RECOMPUTED_ROWS
                        + " rows")
                : Optional.empty();
    }
}
