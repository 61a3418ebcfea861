package dev.mullion.plan;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * What a source last saw of a column's values. It may be stale or wrong, so it guides choices and never an answer.
 *
 * @param distinct how many different values there are, NULL aside
 * @param storedInOrder whether the table's rows lie about in this column's order, or the reverse, as they do in their time's
 */
public record Statistics(OptionalDouble distinct, double nullShare, Optional<Span> span, boolean storedInOrder) {
    public static final Statistics UNKNOWN = new Statistics(OptionalDouble.empty(), 0, Optional.empty());

    public Statistics(OptionalDouble distinct, double nullShare, Optional<Span> span) {
        this(distinct, nullShare, span, false);
    }

    /** The least and the greatest value, each as its {@link #position}. */
    public record Span(double least, double greatest) {}

    /** Where a finite number or time lies on a line; times count in seconds. */
    public static OptionalDouble position(@Nullable Object value) {
        if (value instanceof Number number) {
            return Double.isFinite(number.doubleValue())
                    ? OptionalDouble.of(number.doubleValue())
                    : OptionalDouble.empty();
        }
        if (value instanceof LocalDate date) {
            return position(date.atStartOfDay());
        }
        if (value instanceof LocalDateTime time) {
            return OptionalDouble.of((double) time.toEpochSecond(ZoneOffset.UTC));
        }
        return value instanceof Instant instant
                ? OptionalDouble.of((double) instant.getEpochSecond())
                : OptionalDouble.empty();
    }
}
