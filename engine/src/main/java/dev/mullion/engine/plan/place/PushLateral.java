package dev.mullion.engine.plan.place;

import dev.mullion.plan.Lateral;

/** PUSH-LATERAL. The source has the rows and all that the subquery reads, and can answer it for each row from an index. */
final class PushLateral extends PushRule<Lateral> {
    PushLateral() {
        super("PUSH-LATERAL", Lateral.class);
    }
}
