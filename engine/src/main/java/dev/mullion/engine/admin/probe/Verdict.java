package dev.mullion.engine.admin.probe;

/** What probing found of one claim. */
public record Verdict(Status status, String detail) {
    /** Whether the claim held. */
    public enum Status {
        VERIFIED,
        FAILED,
        /** The source could not be sent any of its trials, which need something else that it is not sent. */
        NOT_RUN
    }
}
