package dev.mullion.engine.value.scalar;

import static dev.mullion.engine.value.scalar.ScalarEvaluator.whole;

import dev.mullion.engine.value.Moments;
import dev.mullion.engine.value.TimeCounts;
import dev.mullion.engine.value.TimeUnits;
import dev.mullion.plan.Scalar;
import dev.mullion.plan.type.Values;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.time.temporal.Temporal;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Calendar functions of dates, times, timestamps and instants. */
final class TimeScalars {
    private static final Set<Scalar> KEEP_INFINITY =
            EnumSet.of(Scalar.DATE_TRUNC, Scalar.BUCKET, Scalar.ADD_MONTHS, Scalar.ADD_DAYS, Scalar.ADD_MICROS);

    private TimeScalars() {}

    static @Nullable Object call(Scalar function, Temporal value, List<Object> operands) {
        Object last = operands.get(operands.size() - 1);
        if (function != Scalar.TO_LOCAL
                && function != Scalar.TO_INSTANT
                && operands.stream().anyMatch(Values::isInfinite)) {
            return KEEP_INFINITY.contains(function) ? value : null;
        }
        return switch (function) {
            case YEAR -> value.get(ChronoField.YEAR);
            case QUARTER -> value.get(IsoFields.QUARTER_OF_YEAR);
            case MONTH -> value.get(ChronoField.MONTH_OF_YEAR);
            case DAY -> value.get(ChronoField.DAY_OF_MONTH);
            case DAY_OF_YEAR -> value.get(ChronoField.DAY_OF_YEAR);
            case ISO_YEAR -> value.get(IsoFields.WEEK_BASED_YEAR);
            case ISO_WEEK -> value.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case ISO_DAY_OF_WEEK -> value.get(ChronoField.DAY_OF_WEEK);
            case HOUR -> value.get(ChronoField.HOUR_OF_DAY);
            case MINUTE -> value.get(ChronoField.MINUTE_OF_HOUR);
            case MICROSECONDS -> (int) (value.getLong(ChronoField.MICRO_OF_DAY) % Moments.MINUTE);
            case DATE_TRUNC -> truncated((LocalDateTime) value, (String) last);
            case BUCKET -> bucket(value, whole(operands, 1), last);
            case ADD_MONTHS -> plus(value, whole(operands, 1), ChronoUnit.MONTHS);
            case ADD_DAYS -> plus(value, whole(operands, 1), ChronoUnit.DAYS);
            case ADD_MICROS -> plus(value, whole(operands, 1), ChronoUnit.MICROS);
            case DAYS_BETWEEN -> Math.toIntExact(since(last, value));
            case MICROS_BETWEEN -> since(last, value);
            case TO_LOCAL -> Moments.local((Instant) value, ZoneId.of((String) last));
            case TO_INSTANT -> Moments.instant((LocalDateTime) value, ZoneId.of((String) last));
            default -> null;
        };
    }

    /** The executor counts days in 32 bits. */
    private static Temporal plus(Temporal value, long amount, ChronoUnit unit) {
        Temporal sum = value.plus(amount, unit);
        if (sum instanceof LocalDate date && Math.abs(date.toEpochDay()) > Integer.MAX_VALUE) {
            throw new DateTimeException("out of range");
        }
        return sum;
    }

    private static Temporal truncated(LocalDateTime value, String unit) {
        LocalDateTime day = value.truncatedTo(ChronoUnit.DAYS);
        return switch (unit) {
            case "year" -> day.withDayOfYear(1);
            case "quarter" -> day.with(IsoFields.DAY_OF_QUARTER, 1);
            case "month" -> day.withDayOfMonth(1);
            case "week" -> day.with(DayOfWeek.MONDAY);
            default -> bucket(value, TimeUnits.named(unit).micros(), day);
        };
    }

    private static Temporal bucket(Temporal value, long width, Object origin) {
        return value.minus(Math.floorMod(since(origin, value), width), ChronoUnit.MICROS);
    }

    private static long since(Object earlier, Object later) {
        return Math.subtractExact(TimeCounts.of(later), TimeCounts.of(earlier));
    }
}
