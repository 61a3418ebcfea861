package dev.mullion.engine.error;

import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** A failure to show to the user as one message. Its text never holds a secret. */
public final class MullionException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final ErrorCode code;
    private final String detail;
    private final @Nullable Position position;
    private final boolean passing;
    private volatile @Nullable String source;

    MullionException(
            ErrorCode code, String detail, @Nullable Position position, @Nullable Throwable cause, boolean passing) {
        super("[" + code + "] " + (position == null ? "" : position + ": ") + detail, cause, true, traced(code));
        this.code = code;
        this.detail = detail;
        this.position = position;
        this.passing = passing;
    }

    /** Every query's end cancels what is left of it, and where that happened tells nothing. */
    private static boolean traced(ErrorCode code) {
        return code != ErrorCode.CANCELLED;
    }

    /** The failure itself if it is one of ours, else an internal error around it. */
    public static MullionException of(Throwable failure) {
        if (failure instanceof MullionException ours) {
            return ours;
        }
        if (failure instanceof StackOverflowError) {
            return ErrorCode.LIMIT_EXCEEDED.error("the statement is nested too deeply");
        }
        if (failure instanceof OutOfMemoryError) {
            return ErrorCode.OUT_OF_MEMORY.causedBy(failure, "the Java heap is full; raise -Xmx");
        }
        return ErrorCode.INTERNAL.causedBy(failure, "a fault in Mullion: " + failure);
    }

    /** For a wait that was interrupted. Sets the thread's flag again, so that its caller stops too. */
    public static MullionException interrupted() {
        Thread.currentThread().interrupt();
        return ErrorCode.CANCELLED.error("the query was interrupted");
    }

    /** Notes the source at which it arose. */
    public MullionException blaming(@Nullable String name) {
        source = name;
        return this;
    }

    public Optional<String> source() {
        return Optional.ofNullable(source);
    }

    public boolean isPassing() {
        return passing;
    }

    /** Does the work, and throws what the mask makes of any failure. */
    public static <T extends @Nullable Object> T masking(Supplier<T> work, UnaryOperator<MullionException> mask) {
        try {
            return work.get();
        } catch (RuntimeException | StackOverflowError | AssertionError failure) {
            throw mask.apply(of(failure));
        }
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
    public MullionException at(@Nullable Position where) {
        return position == null ? new MullionException(code, detail, where, getCause(), passing).blaming(source) : this;
    }
}
