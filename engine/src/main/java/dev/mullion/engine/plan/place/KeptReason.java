package dev.mullion.engine.plan.place;

import java.util.Optional;

/**
 * Why an operator that reads a source was not sent there.
 *
 * @param source the one source below it, if there is just one
 */
public record KeptReason(Optional<String> source, Cause cause, String text) {
    /** What kind of reason it is. */
    public enum Cause {
        /** The source would not give our answer. */
        INEXACT,
        /** It would, but later than the engine. */
        SLOWER,
        /** A setting or an option says so. */
        OPTION,
        /** The source does not have all that it reads. */
        INPUT
    }
}
