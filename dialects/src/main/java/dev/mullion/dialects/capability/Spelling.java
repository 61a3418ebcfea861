package dev.mullion.dialects.capability;

import java.util.Optional;

/** Writes one use of a feature. */
@FunctionalInterface
public interface Spelling {
    /**
     * The SQL text, safe to put beside any operator: a call, or in brackets. May throw {@link Refusal} for a case that
     * would not be exact.
     */
    String write(FeatureCall call);

    /** An operand without its check for misfits, if a misfit in it makes the call's result one. */
    default Optional<Sql.Unchecked> unchecked(Sql operand) {
        return Optional.empty();
    }
}
