package dev.mullion.engine.value;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads intervals from text. */
public final class IntervalText {
    private static final String NUMBER = "[+-]?(?:\\d{1,19}(?:\\.\\d{0,19})?|\\.\\d{1,19})";
    private static final Pattern PART = Pattern.compile("\\G[\\s,]*(?:([+-]?)(\\d{1,10}):([0-5]?\\d)"
            + "(?::([0-5]?\\d(?:\\.\\d{1,19})?))?|(" + NUMBER + ")\\s*([a-zA-Z]+))");
    private static final Pattern ISO = Pattern.compile("P([\\d.YMWD]*)(?:T([\\d.HMS]+))?");
    private static final Pattern STANDARD = Pattern.compile("(?i)INTERVAL '([^']*)' (\\w+)(?: TO (\\w+))?");
    private static final List<TimeUnits> FIELDS =
            List.of(TimeUnits.YEAR, TimeUnits.MONTH, TimeUnits.DAY, TimeUnits.HOUR, TimeUnits.MINUTE, TimeUnits.SECOND);

    private final String text;
    private BigDecimal months = BigDecimal.ZERO;
    private BigDecimal days = BigDecimal.ZERO;
    private BigDecimal micros = BigDecimal.ZERO;

    private IntervalText(String text) {
        this.text = text;
    }

    /** Such as {@code 1 day 2 hours}, {@code 5m}, {@code 1 day 02:30:00}, {@code 2 weeks ago} or {@code PT15M}. */
    public static CalendarInterval parse(String text) {
        IntervalText interval = new IntervalText(text);
        String rest = text.strip();
        Matcher standard = STANDARD.matcher(rest);
        if (standard.matches()) {
            String last = Objects.requireNonNullElse(standard.group(3), standard.group(2));
            return parse(standard.group(1), TimeUnits.named(standard.group(2)), TimeUnits.named(last));
        }
        if (rest.matches("[+-]?\\d+-\\d+")) {
            return parse(rest, TimeUnits.YEAR, TimeUnits.MONTH);
        }
        rest = rest.replaceAll("([+-]) +", "$1")
                .replaceFirst("^0$", "0s")
                .replaceFirst("^([+-]?\\d+) (?=[+-]?\\d+:)", "$1 days ");
        Matcher iso = ISO.matcher(rest);
        if (iso.matches()) {
            rest = iso.group(1).replace("M", "mo") + Objects.requireNonNullElse(iso.group(2), "");
        }
        boolean ago = rest.toLowerCase(Locale.ROOT).endsWith(" ago");
        rest = ago ? rest.substring(0, rest.length() - 4).strip() : rest;
        Matcher part = PART.matcher(rest);
        int end = 0;
        while (part.find()) {
            end = part.end();
            if (part.group(5) != null) {
                interval.add(new BigDecimal(part.group(5)), TimeUnits.named(part.group(6)));
                continue;
            }
            interval.add(new BigDecimal(part.group(1) + part.group(2)), TimeUnits.HOUR);
            interval.add(new BigDecimal(part.group(1) + part.group(3)), TimeUnits.MINUTE);
            interval.add(
                    new BigDecimal(part.group(1) + Objects.requireNonNullElse(part.group(4), "0")), TimeUnits.SECOND);
        }
        if (end == 0 || end < rest.length()) {
            throw interval.unreadable("write it like '1 day 2 hours'");
        }
        return interval.finish(ago);
    }

    /** The standard's form, with a number for each field from the first unit to the last. */
    public static CalendarInterval parse(String text, TimeUnits first, TimeUnits last) {
        IntervalText interval = new IntervalText(text);
        int from = FIELDS.indexOf(first);
        int to = FIELDS.indexOf(last);
        if (first != last && (from < 0 || to < from || (first.months() > 0) != (last.months() > 0))) {
            throw interval.unreadable(first + " TO " + last + " is not a range of fields");
        }
        List<TimeUnits> units = first == last ? List.of(first) : FIELDS.subList(from, to + 1);
        String signed = text.strip();
        String[] numbers = signed.replaceFirst("^[+-]", "").split("[-: ]", -1);
        if (numbers.length != units.size() || !Stream.of(numbers).allMatch(number -> number.matches(NUMBER))) {
            throw interval.unreadable("it takes one number for each of " + units);
        }
        for (int index = 0; index < numbers.length; index++) {
            interval.add(new BigDecimal(numbers[index]), units.get(index));
        }
        return interval.finish(signed.startsWith("-"));
    }

    private void add(BigDecimal count, TimeUnits unit) {
        if (unit.months() > 0) {
            months = months.add(count.multiply(BigDecimal.valueOf(unit.months())));
        } else if (unit.days() > 0) {
            days = days.add(count.multiply(BigDecimal.valueOf(unit.days())));
        } else {
            micros = micros.add(count.multiply(BigDecimal.valueOf(unit.micros())));
        }
    }

    private CalendarInterval finish(boolean negated) {
        if (months.remainder(BigDecimal.ONE).signum() != 0) {
            throw unreadable("a fraction of a month has no fixed length");
        }
        BigDecimal partOfDay = days.remainder(BigDecimal.ONE);
        BigDecimal allMicros = micros.add(partOfDay.multiply(BigDecimal.valueOf(Moments.DAY)));
        BigDecimal sign = BigDecimal.valueOf(negated ? -1 : 1);
        try {
            return new CalendarInterval(
                    months.multiply(sign).intValueExact(),
                    days.subtract(partOfDay).multiply(sign).intValueExact(),
                    allMicros.multiply(sign).setScale(0, RoundingMode.DOWN).longValueExact());
        } catch (ArithmeticException tooLong) {
            throw Decimals.overflow(TextValues.shown(text), Types.INTERVAL);
        }
    }

    private MullionException unreadable(String reason) {
        return ErrorCode.INVALID_VALUE.error("cannot read " + TextValues.shown(text) + " as INTERVAL; " + reason);
    }
}
