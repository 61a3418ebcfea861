package dev.mullion.engine.error;

import org.jspecify.annotations.Nullable;

/** Why something failed. Scripts match on these names, so one is never renamed or reused. */
public enum ErrorCode {
    SYNTAX("42601"),
    UNKNOWN_TABLE("42P01"),
    UNKNOWN_COLUMN("42703"),
    UNKNOWN_FUNCTION("42883"),
    AMBIGUOUS_NAME("42702"),
    DUPLICATE_NAME("42701"),
    TYPE_MISMATCH("42804"),
    INVALID_GROUPING("42803"),
    INVALID_WINDOW("42P20"),
    INVALID_ARGUMENT("22023"),
    INVALID_PARAMETER("07001"),
    INVALID_SETTING("22023"),
    UNSUPPORTED("0A000"),
    READ_ONLY("25006"),
    LOGIN_FAILED("28P01"),
    PERMISSION_DENIED("42501"),
    LIMIT_EXCEEDED("54000"),
    TOO_MUCH_WORK("54000"),
    ENDLESS_INPUT("0A000"),
    DIVISION_BY_ZERO("22012"),
    OVERFLOW("22003"),
    INVALID_VALUE("22018"),
    TOO_MANY_ROWS("21000"),
    MISFIT("22000"),
    LATE_ROWS("22000"),
    MALFORMED_INPUT("22P04"),
    SOURCE_UNREACHABLE("08001"),
    SOURCE_FAILED("58000"),
    SPILL_FAILED("53100"),
    STORE_FAILED("58030"),
    STORE_IN_USE("55006"),
    OUT_OF_MEMORY("53200"),
    BUSY("53300"),
    TIMEOUT("57014"),
    CANCELLED("57014"),
    CONFIG("F0000"),
    PROTOCOL("08P01"),
    INTERNAL("XX000");

    private final String sqlState;

    ErrorCode(String sqlState) {
        this.sqlState = sqlState;
    }

    public String sqlState() {
        return sqlState;
    }

    /** A failure with this code. The detail is shown to the user, so it may hold no secret. */
    public MullionException error(String detail) {
        return new MullionException(this, detail, null, null, false);
    }

    public MullionException error(String detail, @Nullable Position position) {
        return new MullionException(this, detail, position, null, false);
    }

    /** The cause is shown with {@code --verbose}, so leave out one whose text may hold a secret. */
    public MullionException causedBy(@Nullable Throwable cause, String detail) {
        return new MullionException(this, detail, null, cause, false);
    }

    /** A failure that will not come again if the statement is planned anew, as when a guessed type has been widened. */
    public MullionException passing(String detail) {
        return new MullionException(this, detail, null, null, true);
    }
}
