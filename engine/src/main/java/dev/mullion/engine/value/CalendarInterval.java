package dev.mullion.engine.value;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The value of an INTERVAL. Its parts are added to a time in this order. */
public record CalendarInterval(int months, int days, long micros) {
    public static final int DAYS_PER_MONTH = 30;

    /** What it compares by, in microseconds. */
    public BigDecimal length() {
        return BigDecimal.valueOf((long) months * DAYS_PER_MONTH + days)
                .multiply(BigDecimal.valueOf(Moments.DAY))
                .add(BigDecimal.valueOf(micros));
    }

    public CalendarInterval plus(CalendarInterval other) {
        try {
            return new CalendarInterval(
                    Math.addExact(months, other.months),
                    Math.addExact(days, other.days),
                    Math.addExact(micros, other.micros));
        } catch (ArithmeticException tooLong) {
            throw Decimals.overflow("the result", Types.INTERVAL);
        }
    }

    /** What is left of a month goes to the days, and what is left of a day to the time. */
    public CalendarInterval scaled(BigDecimal factor, BigDecimal divisor) {
        if (divisor.signum() == 0) {
            throw ErrorCode.DIVISION_BY_ZERO.error("division by zero");
        }
        BigDecimal day = BigDecimal.valueOf(Moments.DAY);
        BigDecimal[] wholeMonths = BigDecimal.valueOf(months).multiply(factor).divideAndRemainder(divisor);
        BigDecimal[] ownDays = BigDecimal.valueOf(days).multiply(factor).divideAndRemainder(divisor);
        BigDecimal[] fromMonths =
                wholeMonths[1].multiply(BigDecimal.valueOf(DAYS_PER_MONTH)).divideAndRemainder(divisor);
        BigDecimal[] carried = ownDays[1].add(fromMonths[1]).divideAndRemainder(divisor);
        BigDecimal time = BigDecimal.valueOf(micros).multiply(factor).add(carried[1].multiply(day));
        try {
            return new CalendarInterval(
                    wholeMonths[0].intValueExact(),
                    ownDays[0].add(fromMonths[0]).add(carried[0]).intValueExact(),
                    time.divide(divisor, 0, RoundingMode.HALF_UP).longValueExact());
        } catch (ArithmeticException tooLong) {
            throw Decimals.overflow("the result", Types.INTERVAL);
        }
    }

    /** As PostgreSQL writes it, such as {@code 1 year 2 mons -3 days +04:05:06.5}. */
    public String text() {
        List<String> parts = new ArrayList<>();
        int[] counts = {months / 12, months % 12, days};
        List<String> units = List.of("year", "mon", "day");
        boolean afterMinus = false;
        for (int part = 0; part < counts.length; part++) {
            int count = counts[part];
            if (count != 0) {
                parts.add(
                        (afterMinus && count > 0 ? "+" : "") + count + " " + units.get(part) + (count == 1 ? "" : "s"));
                afterMinus = count < 0;
            }
        }
        if (micros != 0 || parts.isEmpty()) {
            String clock = String.format(
                    Locale.ROOT,
                    "%02d:%02d:%02d.%06d",
                    Math.abs(micros / Moments.HOUR),
                    Math.abs(micros / Moments.MINUTE % 60),
                    Math.abs(micros / Moments.SECOND % 60),
                    Math.abs(micros % Moments.SECOND));
            parts.add(
                    (micros < 0 ? "-" : afterMinus ? "+" : "") + clock.replaceFirst("\\.0*$|(\\.\\d*[1-9])0+$", "$1"));
        }
        return String.join(" ", parts);
    }
}
