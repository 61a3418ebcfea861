package dev.mullion.engine.language.function;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.Constant;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Lengths of time in options and settings, written as intervals are. */
public final class Durations {
    private static final Duration LONGEST = Duration.ofDays(366_000);
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);

    private Durations() {}

    /** Such as {@code 90 days} or {@code 0s}. A year is 365 days, and any further month 30. */
    public static Duration parse(String name, String text) {
        try {
            Operand.Interval interval = Functions.interval(text.strip().equals("0") ? "0s" : text);
            long months = number(interval.months());
            Duration length = Duration.ofDays(months / 12 * 365 + months % 12 * 30 + number(interval.days()))
                    .plus(number(interval.micros()), ChronoUnit.MICROS);
            if (!length.isNegative() && length.compareTo(LONGEST) <= 0) {
                return length;
            }
        } catch (MullionException unreadable) {
            throw invalid(name, unreadable);
        }
        throw invalid(name, null);
    }

    /** In the largest unit that divides it. */
    public static String text(Duration length) {
        for (ChronoUnit unit : UNITS) {
            long count = length.dividedBy(unit.getDuration());
            if (count > 0 && unit.getDuration().multipliedBy(count).equals(length)) {
                return count(count, unit.name().toLowerCase(Locale.ROOT).replaceFirst("s$", ""));
            }
        }
        BigDecimal seconds = BigDecimal.valueOf(TimeUnit.MICROSECONDS.convert(length), 6);
        return seconds.stripTrailingZeros().toPlainString() + " seconds";
    }

    public static String count(long count, String unit) {
        return count + " " + unit + (count == 1 ? "" : "s");
    }

    private static long number(RexNode constant) {
        return ((Number) Objects.requireNonNull(Constant.value(constant))).longValue();
    }

    private static MullionException invalid(String name, @Nullable MullionException cause) {
        return ErrorCode.INVALID_SETTING.causedBy(
                cause, name + " is a length of time from 0 to 1000 years, such as '5 minutes'");
    }
}
