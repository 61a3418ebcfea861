package dev.mullion.server.postgres.wire;

import dev.mullion.engine.error.ErrorCode;

/** A failure in PostgreSQL's own terms, as its drivers tell it by its SQLSTATE. */
public final class WireError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final String sqlState;
    private final boolean fatal;

    private WireError(String sqlState, String message, boolean fatal) {
        super(message, null, false, false);
        this.sqlState = sqlState;
        this.fatal = fatal;
    }

    /** One that ends the statement. */
    public static WireError of(String sqlState, String message) {
        return new WireError(sqlState, message, false);
    }

    /** One that ends the connection. */
    public static WireError fatal(String sqlState, String message) {
        return new WireError(sqlState, message, true);
    }

    /** After bytes that break the protocol, nothing that follows them can be trusted. */
    public static WireError violation(String what) {
        return fatal(ErrorCode.PROTOCOL.sqlState(), "[" + ErrorCode.PROTOCOL + "] " + what);
    }

    public String sqlState() {
        return sqlState;
    }

    public boolean isFatal() {
        return fatal;
    }
}
