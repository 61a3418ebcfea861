package dev.mullion.engine.source;

/** A source's answer when it is offered a plan. */
public sealed interface Translation {
    /** It computes the plan exactly. */
    record Pushed(Fragment fragment) implements Translation {}

    /** The plan's top operator stays in the engine, for a reason that EXPLAIN shows. */
    record Kept(String reason) implements Translation {}
}
