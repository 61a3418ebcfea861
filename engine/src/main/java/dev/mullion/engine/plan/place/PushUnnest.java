package dev.mullion.engine.plan.place;

import dev.mullion.plan.Unnesting;

/** PUSH-UNNEST. Each row gives its own elements, so it is right where the source reads an array as we do. */
final class PushUnnest extends PushRule<Unnesting> {
    PushUnnest() {
        super("PUSH-UNNEST", Unnesting.class);
    }
}
