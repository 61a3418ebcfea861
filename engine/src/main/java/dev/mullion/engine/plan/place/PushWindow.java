package dev.mullion.engine.plan.place;

import dev.mullion.plan.Windowing;

/**
 * PUSH-WINDOW. A window needs every row of a partition, and the source has them all: no operator below it has stayed. It
 * goes as OVER where the function, the frame and the order of its keys are exact in the dialect. It must not fire for a
 * source that has windows off, as MySQL has until {@code windows: true}, nor for one that has none.
 */
final class PushWindow extends PushRule<Windowing> {
    PushWindow() {
        super("PUSH-WINDOW", Windowing.class);
    }
}
