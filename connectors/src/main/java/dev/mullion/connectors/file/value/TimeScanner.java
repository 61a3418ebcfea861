package dev.mullion.connectors.file.value;

import dev.mullion.connectors.config.FileConfig;
import dev.mullion.connectors.file.format.Cell;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads dates and timestamps in their usual spellings. After a successful {@link #scan}, its fields hold the parts. */
final class TimeScanner {
    /** Which orders of day and month make the text a date. */
    enum Order {
        /** The spelling itself tells. */
        EVIDENT,
        DAY_FIRST,
        MONTH_FIRST,
        EITHER
    }

    private static final int ISO_DATE_LENGTH = 10;
    private static final int ISO_SECONDS_LENGTH = 19;
    private static final int LONGEST = 64;

    /** Where two-digit years begin in POSIX. */
    private static final int USUAL_CENTURY_START = 1969;

    private static final String CLOCK =
            "(?:(?:T|,? +|:)(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d+))?)?"
                    + "(?:\\h?(?<half>[AP])M)?(?: ?(?<offset>Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?))?)?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    private static final Pattern NUMBERS =
            spelling("(?<day>\\d\\d?)(?<by>[-/.])(?<month>\\d\\d?)\\k<by>(?<year>\\d{4}|\\d\\d)");
    private static final List<Pattern> SPELLINGS = List.of(
            spelling("(?<year>\\d{4})(?<by>[-/.])(?<month>\\d\\d?)\\k<by>(?<day>\\d\\d?)"),
            NUMBERS,
            spelling(WEEKDAY + "(?<day>\\d\\d?)\\.?[-/ ](?<month>[a-z]{3,9})[.,]?[-/ ](?<year>\\d{4}|\\d\\d)"),
            spelling(WEEKDAY + "(?<month>[a-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})"));

    private int year;
    private int month;
    private int day;
    private int hour;
    private int minute;
    private int second;
    private int micros;
    private int offsetSeconds;

    Order order = Order.EVIDENT;
    boolean hasClock;
    boolean zoned;

    /** Whether it is ISO 8601 in full, and so as DuckDB reads it. */
    boolean plain;

    /** The year, if only two of its digits were written and no option says its century; else 0. */
    int guessedYear;

    private final Optional<Integer> centuryStart;

    /** Dates with dots have the day first unless {@code date_order} says otherwise. */
    private final boolean dotsTell;

    TimeScanner(FileConfig config) {
        centuryStart = config.centuryStart();
        dotsTell = config.dayFirst().orElse(true);
    }

    boolean scan(Cell cell) {
        int length = cell.end() - cell.start();
        if (length < 6 || length > LONGEST) {
            return false;
        }
        hour = 0;
        minute = 0;
        second = 0;
        micros = 0;
        offsetSeconds = 0;
        zoned = false;
        order = Order.EVIDENT;
        guessedYear = 0;
        plain = length >= ISO_DATE_LENGTH && scanIso(cell.bytes(), cell.start(), cell.end());
        return plain || (endsLikeTime(cell.bytes()[cell.end() - 1]) && scanSpelled(cell.text()));
    }

    boolean allows(boolean dayFirst) {
        return order != (dayFirst ? Order.MONTH_FIRST : Order.DAY_FIRST);
    }

    LocalDateTime local(boolean dayFirst) {
        boolean swap = order != Order.EVIDENT && !dayFirst;
        return LocalDateTime.of(year, swap ? day : month, swap ? month : day, hour, minute, second, micros * 1000);
    }

    /** A time with no offset is taken as UTC. */
    Instant instant(boolean dayFirst) {
        return local(dayFirst).toInstant(ZoneOffset.UTC).minusSeconds(offsetSeconds);
    }

    private boolean scanIso(byte[] text, int start, int end) {
        if (text[start + 4] != '-' || text[start + 7] != '-') {
            return false;
        }
        year = pair(text, start) * 100 + pair(text, start + 2);
        month = pair(text, start + 5);
        day = pair(text, start + 8);
        hasClock = end > start + ISO_DATE_LENGTH;
        return isDate(month, day)
                && (!hasClock
                        || (end >= start + ISO_SECONDS_LENGTH && scanIsoClock(text, start + ISO_DATE_LENGTH, end)));
    }

    private boolean scanIsoClock(byte[] text, int start, int end) {
        hour = pair(text, start + 1);
        minute = pair(text, start + 4);
        second = pair(text, start + 7);
        if ((text[start] != 'T' && text[start] != ' ')
                || text[start + 3] != ':'
                || text[start + 6] != ':'
                || !isClock()) {
            return false;
        }
        int at = start + 9;
        if (at + 1 < end && text[at] == '.' && isDigit(text[at + 1])) {
            for (int unit = 100_000; ++at < end && isDigit(text[at]); unit /= 10) {
                micros += (text[at] - '0') * unit;
            }
        }
        zoned = at < end;
        if (!zoned || (text[at] == 'Z' && at + 1 == end)) {
            return true;
        }
        boolean colon = end - at == 6 && text[at + 3] == ':';
        return (text[at] == '+' || text[at] == '-')
                && (colon || end - at == 5 || end - at == 3)
                && setOffset(text[at] == '-', pair(text, at + 1), end - at == 3 ? 0 : pair(text, end - 2));
    }

    private boolean scanSpelled(String text) {
        for (Pattern spelling : SPELLINGS) {
            Matcher parts = spelling.matcher(text);
            if (parts.matches()) {
                year = Integer.parseInt(parts.group("year"));
                if (parts.group("year").length() == 2) {
                    int start = centuryStart.orElse(USUAL_CENTURY_START);
                    year = start + Math.floorMod(year - start, 100);
                    guessedYear = centuryStart.isEmpty() ? year : 0;
                }
                month = month(parts.group("month"));
                day = Integer.parseInt(parts.group("day"));
                return spelledClock(parts) && (spelling.equals(NUMBERS) ? findOrder(parts) : isDate(month, day));
            }
        }
        return false;
    }

    private boolean findOrder(Matcher parts) {
        boolean shortYear = parts.group("year").length() == 2;
        // Such as 1.2.24 or 10-11-12 are more often versions and codes.
        if (shortYear
                && !hasClock
                && !parts.group("by").equals("/")
                && !(parts.group("by").equals(".") && parts.group().length() == 8)) {
            return false;
        }
        boolean dayFirst = isDate(month, day);
        boolean monthFirst = isDate(day, month);
        boolean dotted = dotsTell && parts.group("by").equals(".");
        if (dayFirst && (day == month || dotted)) {
            return true;
        }
        order = dayFirst ? (monthFirst ? Order.EITHER : Order.DAY_FIRST) : Order.MONTH_FIRST;
        return dayFirst || (monthFirst && !dotted);
    }

    private boolean spelledClock(Matcher parts) {
        hasClock = parts.group("hour") != null;
        hour = number(parts.group("hour"));
        minute = number(parts.group("minute"));
        second = number(parts.group("second"));
        micros = number((Objects.requireNonNullElse(parts.group("fraction"), "") + "000000").substring(0, 6));
        if (parts.group("half") != null) {
            if (hour > 12) {
                return false;
            }
            hour = hour % 12 + (parts.group("half").equalsIgnoreCase("P") ? 12 : 0);
        }
        String offset = parts.group("offset");
        zoned = offset != null;
        String digits = (offset == null ? "" : offset.replaceAll("\\D", "")) + "0000";
        return isClock()
                && setOffset(
                        offset != null && offset.startsWith("-"),
                        number(digits.substring(0, 2)),
                        number(digits.substring(2, 4)));
    }

    private boolean setOffset(boolean negative, int hours, int minutes) {
        offsetSeconds = (negative ? -60 : 60) * (hours * 60 + minutes);
        return hours >= 0 && hours < 16 && minutes >= 0 && minutes < 60;
    }

    private boolean isDate(int monthOfYear, int dayOfMonth) {
        return year > 0
                && monthOfYear >= 1
                && monthOfYear <= 12
                && dayOfMonth >= 1
                && (dayOfMonth <= 28 || dayOfMonth <= Month.of(monthOfYear).length(Year.isLeap(year)));
    }

    private boolean isClock() {
        return (hour | minute | second) >= 0 && hour < 24 && minute < 60 && second < 60;
    }

    private static int month(String text) {
        if (Character.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        String name = text.toUpperCase(Locale.ROOT);
        return Stream.of(Month.values())
                .filter(each -> each.name().startsWith(name))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(0);
    }

    /** Two digits' value, or one so negative that no year can make up for it. */
    private static int pair(byte[] text, int at) {
        return isDigit(text[at]) && isDigit(text[at + 1]) ? (text[at] - '0') * 10 + text[at + 1] - '0' : -10_000;
    }

    private static boolean isDigit(byte each) {
        return each >= '0' && each <= '9';
    }

    private static boolean endsLikeTime(byte last) {
        return isDigit(last) || "ZCTMzm".indexOf(last) >= 0;
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static Pattern spelling(String date) {
        return Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE);
    }
}
