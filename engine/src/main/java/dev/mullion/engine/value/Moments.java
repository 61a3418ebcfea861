package dev.mullion.engine.value;

import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Dates, timestamps and instants as Java values. Conversions keep an infinite one infinite. */
public final class Moments {
    public static final long SECOND = 1_000_000;
    public static final long MINUTE = 60 * SECOND;
    public static final long HOUR = 60 * MINUTE;
    public static final long DAY = 24 * HOUR;

    public static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();

    private Moments() {}

    public static LocalDate date(LocalDateTime timestamp) {
        return timestamp.toLocalDate();
    }

    public static LocalDateTime timestamp(LocalDate date) {
        return date.equals(LocalDate.MAX) ? LocalDateTime.MAX : date.atStartOfDay();
    }

    public static LocalDateTime local(Instant instant, ZoneId zone) {
        if (Values.isInfinite(instant)) {
            return Values.isPositiveInfinity(instant) ? LocalDateTime.MAX : LocalDateTime.MIN;
        }
        return LocalDateTime.ofInstant(instant, zone);
    }

    /** As {@link Scalar#TO_INSTANT}. */
    public static Instant instant(LocalDateTime timestamp, ZoneId zone) {
        if (Values.isInfinite(timestamp)) {
            return Values.isPositiveInfinity(timestamp) ? Instant.MAX : Instant.MIN;
        }
        return timestamp.atZone(zone).withLaterOffsetAtOverlap().toInstant();
    }

    /** Whether wall-clock times compare with the instant's own just as their instants compare with it. */
    public static boolean isClearOfClockChanges(Instant instant, ZoneId zone) {
        if (Values.isInfinite(instant)) {
            return true;
        }
        Predicate<@Nullable ZoneOffsetTransition> clear = change -> change == null
                || Duration.between(change.getInstant(), instant)
                                .abs()
                                .compareTo(change.getDuration().abs())
                        > 0;
        return clear.test(zone.getRules().previousTransition(instant.plusSeconds(1)))
                && clear.test(zone.getRules().nextTransition(instant));
    }

    /** Whether the zone has ever set its clocks back so that midnight came twice. */
    public static boolean repeatsMidnight(ZoneId zone) {
        return zone.getRules().getTransitions().stream()
                .filter(ZoneOffsetTransition::isOverlap)
                .anyMatch(change -> !change.getDateTimeBefore()
                        .minusNanos(1)
                        .toLocalDate()
                        .equals(change.getDateTimeAfter().minusNanos(1).toLocalDate()));
    }

    /** Whether the value is anything but a finite date or time outside the years 1 to 9999. */
    public static boolean isOrdinary(Object value) {
        if (Values.isInfinite(value)) {
            return true;
        }
        if (value instanceof Instant instant) {
            return isOrdinary(local(instant, ZoneOffset.UTC));
        }
        if (value instanceof LocalDateTime timestamp) {
            return isOrdinary(timestamp.toLocalDate());
        }
        return !(value instanceof LocalDate date) || (date.getYear() >= 1 && date.getYear() <= 9999);
    }
}
