package dev.mullion.engine.source;

import java.util.Optional;

/** Whether a source computes a plan exactly. */
public sealed interface Translation {
    record Exact(Fragment fragment) implements Translation {}

    /** It does not, for a reason that EXPLAIN shows. */
    record Inexact(String reason) implements Translation {}

    /** The fragment, if it is exact and its rows come through Java. */
    default Optional<Fragment.Streamed> streamed() {
        return this instanceof Exact exact && exact.fragment() instanceof Fragment.Streamed streamed
                ? Optional.of(streamed)
                : Optional.empty();
    }
}
