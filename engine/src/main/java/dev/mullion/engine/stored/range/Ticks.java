package dev.mullion.engine.stored.range;

import com.google.common.math.LongMath;
import dev.mullion.plan.type.Kind;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Every value of a time column as one {@code long}: microseconds since 1970, on the wall clock for a date or a
 * timestamp. NULL and the infinities have places at the ends, so that a range can hold them.
 */
public final class Ticks {
    public static final long NULL = Long.MIN_VALUE;
    public static final long MINUS_INFINITY = NULL + 1;
    public static final long INFINITY = Long.MAX_VALUE - 1;

    /** After every value. */
    public static final long END = Long.MAX_VALUE;

    public static final long SECOND = 1_000_000;
    public static final long HOUR = 3600 * SECOND;
    public static final long DAY = 24 * HOUR;

    private Ticks() {}

    public static boolean isTime(Kind kind) {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
    }

    public static boolean isFinite(long tick) {
        return tick > MINUS_INFINITY && tick < INFINITY;
    }

    /** The tick of a date, a timestamp, an instant or NULL. One too far off to count is taken for infinite. */
    public static long of(@Nullable Object value) {
        if (value == null) {
            return NULL;
        }
        Object moment = value instanceof LocalDate date ? date.atStartOfDay() : value;
        Instant instant = moment instanceof LocalDateTime local ? local.toInstant(ZoneOffset.UTC) : (Instant) moment;
        long seconds = instant.getEpochSecond();
        if (Math.abs(seconds) >= INFINITY / SECOND) {
            return seconds > 0 ? INFINITY : MINUS_INFINITY;
        }
        return seconds * SECOND + instant.getNano() / 1000;
    }

    /** The tick that a column of this kind shows at an instant, its wall clock being that of the zone. */
    public static long at(Instant instant, Kind kind, ZoneId zone) {
        return of(kind == Kind.INSTANT ? instant : LocalDateTime.ofInstant(instant, zone));
    }

    /** The first value of the kind at or after a finite tick. */
    public static Object value(long tick, Kind kind) {
        if (kind == Kind.DATE) {
            return LocalDate.ofEpochDay(-Math.floorDiv(-tick, DAY));
        }
        return kind == Kind.INSTANT ? instant(tick) : timestamp(tick);
    }

    public static Instant instant(long tick) {
        return Instant.ofEpochSecond(Math.floorDiv(tick, SECOND), Math.floorMod(tick, SECOND) * 1000);
    }

    public static LocalDateTime timestamp(long tick) {
        return LocalDateTime.ofInstant(instant(tick), ZoneOffset.UTC);
    }

    /** A finite tick moved back, but never onto NULL; any other stays. */
    public static long before(long tick, Duration length) {
        return isFinite(tick)
                ? Math.max(MINUS_INFINITY, LongMath.saturatedSubtract(tick, TimeUnit.MICROSECONDS.convert(length)))
                : tick;
    }
}
