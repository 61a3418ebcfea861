package dev.mullion.engine.plan.place;

import dev.mullion.plan.DistinctOn;

/** PUSH-DISTINCT-ON. The source has every row of each key, so it is right where its equality and its order are ours. */
final class PushDistinctOn extends PushRule<DistinctOn> {
    PushDistinctOn() {
        super("PUSH-DISTINCT-ON", DistinctOn.class);
    }
}
