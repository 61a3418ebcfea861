package dev.mullion.engine.stored.range;

import dev.mullion.engine.language.function.Durations;
import dev.mullion.engine.stored.range.TickRanges.Span;
import dev.mullion.plan.Each;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A grid of buckets over {@link Ticks}. NULL is a bucket, and so are all times before the year 1000 and all after
 * 9000, where databases cannot write a bound.
 *
 * @param months the width if it is of months, counted from January 1970; else 0
 * @param micros the width otherwise
 * @param origin a start of a bucket of {@code micros}, on the zone's wall clock
 * @param zone whose wall clock the grid lies on; UTC for a column that has no zone
 * @param regularFrom where the grid begins; the zone's history makes all before it one bucket
 */
public record BucketGrid(int months, long micros, long origin, ZoneId zone, long regularFrom) {
    private static final long EARLY = Ticks.of(LocalDate.of(1000, 1, 1));
    private static final long LATE = Ticks.of(LocalDate.of(9000, 1, 1));

    public static BucketGrid ofMonths(int months, ZoneId zone) {
        return new BucketGrid(months, 0, 0, zone.normalized(), EARLY);
    }

    public static BucketGrid ofMicros(long micros, long origin, ZoneId zone) {
        return new BucketGrid(0, micros, origin, zone.normalized(), EARLY);
    }

    /** The hours of a zone, a repeated one twice; empty if its clocks move by other than whole hours. */
    static Optional<BucketGrid> hoursOf(ZoneId zone) {
        long steady = steadySince(zone, Ticks.HOUR);
        return steady == Ticks.END
                ? Optional.empty()
                : Optional.of(
                        new BucketGrid(0, Ticks.HOUR, -lastOffset(zone), ZoneOffset.UTC, Math.max(EARLY, steady)));
    }

    /** Equal parts of a zone's days; empty if its clocks jump across an edge, so that the parts are not ranges of instants. */
    static Optional<BucketGrid> partsOfDays(long micros, ZoneId zone) {
        long steady = since(zone, move -> {
            long before = Ticks.of(move.getDateTimeBefore());
            long after = Ticks.of(move.getDateTimeAfter());
            return Math.floorDiv(Math.min(before, after), micros) != Math.floorDiv(Math.max(before, after) - 1, micros);
        });
        return Ticks.DAY % micros != 0 || steady == Ticks.END
                ? Optional.empty()
                : Optional.of(new BucketGrid(0, micros, 0, zone, Math.max(EARLY, steady)));
    }

    /** The bucket that holds a tick. */
    public Span bucket(long tick) {
        if (tick == Ticks.NULL) {
            return new Span(tick, Ticks.MINUS_INFINITY);
        }
        Span plain = plain(Math.max(regularFrom, Math.min(LATE, tick)));
        return new Span(
                plain.from() <= regularFrom ? Ticks.MINUS_INFINITY : plain.from(),
                plain.to() > LATE ? Ticks.END : plain.to());
    }

    public long floor(long tick) {
        return bucket(tick).from();
    }

    /** Every bucket that the ranges touch. */
    public TickRanges touched(TickRanges ranges) {
        return new TickRanges(Each.map(
                ranges.spans(),
                span -> new Span(floor(span.from()), bucket(span.to() - 1).to())));
    }

    /** The buckets that hold these ticks. */
    public TickRanges holding(Collection<Long> ticks) {
        return new TickRanges(Each.map(ticks, this::bucket));
    }

    /** How many buckets the ranges touch. */
    public long count(TickRanges ranges) {
        long count = ranges.contains(Ticks.NULL) ? 1 : 0;
        for (Span span : touched(ranges).minus(TickRanges.NULLS).spans()) {
            count += index(Math.min(LATE, span.to() - 1)) - index(Math.max(regularFrom, span.from())) + 1;
        }
        return count;
    }

    /** A length that no bucket falls short of. */
    public long shortest() {
        long onTheClock = months > 0 ? months * 28L * Ticks.DAY : micros;
        return zone instanceof ZoneOffset ? onTheClock : onTheClock / 2;
    }

    /** The tick from which each bucket lies whole in one of the other grid's; {@link Ticks#END} if there is none. */
    public long nestsFrom(BucketGrid coarser) {
        if (equals(coarser)) {
            return Ticks.MINUS_INFINITY;
        }
        long history = Math.max(regularFrom, coarser.regularFrom);
        long from = history == EARLY ? Ticks.MINUS_INFINITY : history + Ticks.DAY;
        if (months > 0) {
            return zone.equals(coarser.zone) && coarser.months > 0 && coarser.months % months == 0 ? from : Ticks.END;
        }
        if ((coarser.months > 0 ? Ticks.DAY : coarser.micros) % micros != 0) {
            return Ticks.END;
        }
        if (zone.equals(coarser.zone)) {
            return (coarser.origin - origin) % micros == 0 ? from : Ticks.END;
        }
        long apart = coarser.origin - lastOffset(coarser.zone) - (origin - lastOffset(zone));
        return zone instanceof ZoneOffset && apart % micros == 0
                ? Math.max(from, steadySince(coarser.zone, micros))
                : Ticks.END;
    }

    /** The width in words, such as {@code 1 hour}. */
    public String width() {
        if (months == 0) {
            return Durations.text(Duration.of(micros, ChronoUnit.MICROS));
        }
        return months % 12 == 0 ? Durations.count(months / 12, "year") : Durations.count(months, "month");
    }

    private Span plain(long tick) {
        long index = index(tick);
        return new Span(start(index), start(index + 1));
    }

    private long index(long tick) {
        LocalDateTime local = LocalDateTime.ofInstant(Ticks.instant(tick), zone);
        return months > 0
                ? Math.floorDiv((local.getYear() - 1970) * 12L + local.getMonthValue() - 1, months)
                : Math.floorDiv(Ticks.of(local) - origin, micros);
    }

    private long start(long index) {
        LocalDateTime local = months > 0
                ? LocalDate.EPOCH.plusMonths(index * months).atStartOfDay()
                : Ticks.timestamp(origin + index * micros);
        return Ticks.of(local.atZone(zone).toInstant());
    }

    private static long lastOffset(ZoneId zone) {
        return zone.getRules().getOffset(Ticks.instant(LATE)).getTotalSeconds() * Ticks.SECOND;
    }

    /** The tick since which the zone's clocks have moved only by multiples of the step. */
    private static long steadySince(ZoneId zone, long step) {
        return since(zone, move -> move.getDuration().toSeconds() * Ticks.SECOND % step != 0);
    }

    /** The tick since which the zone's clocks have made no such move; {@link Ticks#END} if they still do. */
    private static long since(ZoneId zone, Predicate<ZoneOffsetTransition> uneven) {
        ZoneRules rules = zone.getRules();
        if (rules.getTransitionRules().stream()
                .map(rule -> rule.createTransition(2400))
                .anyMatch(uneven)) {
            return Ticks.END;
        }
        return rules.getTransitions().stream()
                .filter(uneven)
                .mapToLong(move -> Ticks.of(move.getInstant()) + Ticks.DAY)
                .max()
                .orElse(Ticks.MINUS_INFINITY);
    }
}
