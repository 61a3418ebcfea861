package dev.mullion.engine.plan.place;

import dev.mullion.plan.Repetition;

/** PUSH-REPEAT. Each row gives its own copies, which are the empty buckets of a FILL. */
final class PushRepetition extends PushRule<Repetition> {
    PushRepetition() {
        super("PUSH-REPEAT", Repetition.class);
    }
}
