package dev.mullion.engine.plan.weigh;

import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.plan.place.Placement;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A placement that has been chosen.
 *
 * @param remark both costs, if it was weighed against another
 * @param timing passes its rows on, and notes how long they took
 */
public record Choice(Placement placement, Optional<String> remark, UnaryOperator<BatchStream> timing) {
    public static Choice only(Placement placement) {
        return new Choice(placement, Optional.empty(), UnaryOperator.identity());
    }
}
