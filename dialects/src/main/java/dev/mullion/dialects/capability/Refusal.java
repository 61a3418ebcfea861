package dev.mullion.dialects.capability;

import java.util.Optional;

/** Says why something cannot be written exactly for a source. Placement turns it into a reason; users never see it. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String reason;

    public Refusal(String reason) {
        super(reason, null, false, false);
        this.reason = reason;
    }

    public static void when(boolean inexact, String reason) {
        if (inexact) {
            throw new Refusal(reason);
        }
    }

    /** Refuses for the objection, if there is one. */
    public static void on(Optional<String> objection) {
        when(objection.isPresent(), objection.orElse(""));
    }

    public String reason() {
        return reason;
    }
}
