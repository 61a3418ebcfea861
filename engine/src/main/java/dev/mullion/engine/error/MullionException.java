package dev.mullion.engine.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure to show to the user as one message. Its text never holds a secret. */
public final class MullionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String detail;
    private final @Nullable Position position;
    private final boolean passing;

    public MullionException(ErrorCode code, String detail) {
        this(code, detail, null, null);
    }

    public MullionException(ErrorCode code, String detail, @Nullable Position position) {
        this(code, detail, position, null);
    }

    /** The cause is shown with {@code --verbose}, so leave out one whose text may hold a secret. */
    public MullionException(ErrorCode code, String detail, @Nullable Position position, @Nullable Throwable cause) {
        this(code, detail, position, cause, false);
    }

    private MullionException(
            ErrorCode code, String detail, @Nullable Position position, @Nullable Throwable cause, boolean passing) {
        super("[" + code + "] " + (position == null ? "" : position + ": ") + detail, cause);
        this.code = code;
        this.detail = detail;
        this.position = position;
        this.passing = passing;
    }

    /** The failure itself if it is one of ours, else an internal error around it. */
    public static MullionException of(Throwable failure) {
        if (failure instanceof MullionException ours) {
            return ours;
        }
        if (failure instanceof StackOverflowError) {
            return new MullionException(ErrorCode.LIMIT_EXCEEDED, "the statement is nested too deeply");
        }
        if (failure instanceof OutOfMemoryError) {
            return new MullionException(ErrorCode.OUT_OF_MEMORY, "the Java heap is full; raise -Xmx", null, failure);
        }
        return new MullionException(ErrorCode.INTERNAL, "a fault in Mullion: " + failure, null, failure);
    }

    /** For a wait that was interrupted. Sets the thread's flag again, so that its caller stops too. */
    public static MullionException interrupted() {
        Thread.currentThread().interrupt();
        return new MullionException(ErrorCode.CANCELLED, "the query was interrupted");
    }

    /** A failure that will not come again if the statement is planned anew, as when a guessed type has been widened. */
    public static MullionException passing(ErrorCode code, String detail) {
        return new MullionException(code, detail, null, null, true);
    }

    public boolean isPassing() {
        return passing;
    }

    public ErrorCode code() {
        return code;
    }

    /** The message without its code and position. */
    public String detail() {
        return detail;
    }

    public Optional<Position> position() {
        return Optional.ofNullable(position);
    }

    /** This failure, placed at the given position unless it has one already. */
    public MullionException at(Position where) {
        return position == null ? new MullionException(code, detail, where, getCause(), passing) : this;
    }
}
