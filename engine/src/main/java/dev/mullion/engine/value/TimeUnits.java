package dev.mullion.engine.value;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Suggestions;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A unit of time, as a number of months, of days or of microseconds. */
public enum TimeUnits {
    MILLENNIUM(12_000, 0, 0, "millennia"),
    CENTURY(1200, 0, 0, "centuries"),
    DECADE(120, 0, 0, ""),
    YEAR(12, 0, 0, "y yr yrs yy yyyy"),
    QUARTER(3, 0, 0, "q qq qtr"),
    MONTH(1, 0, 0, "mo mon mons"),
    WEEK(0, 7, 0, "w wk"),
    DAY(0, 1, 0, "d dd"),
    HOUR(0, 0, Moments.HOUR, "h hh hr hrs"),
    MINUTE(0, 0, Moments.MINUTE, "m mi min mins"),
    SECOND(0, 0, Moments.SECOND, "s ss sec secs"),
    MILLISECOND(0, 0, 1000, "ms msec msecs"),
    MICROSECOND(0, 0, 1, "us usec usecs");

    private final int months;
    private final int days;
    private final long micros;
    private final String abbreviations;

    TimeUnits(int months, int days, long micros, String abbreviations) {
        this.months = months;
        this.days = days;
        this.micros = micros;
        this.abbreviations = abbreviations;
    }

    public static Optional<TimeUnits> find(String name) {
        String word = name.toLowerCase(Locale.ROOT).replaceFirst("^sql_tsi_", "");
        return Stream.of(values())
                .filter(unit -> word.equals(unit.id())
                        || word.equals(unit.id() + "s")
                        || (!word.isEmpty()
                                && List.of(unit.abbreviations.split(" ", -1)).contains(word)))
                .findFirst();
    }

    public static TimeUnits named(String name) {
        return find(name).orElseThrow(() -> unknown(name, List.of()));
    }

    /** The error for a word that is neither a unit nor one of the other words that its place allows. */
    public static MullionException unknown(String name, List<String> others) {
        List<String> known = Stream.concat(Stream.of(values()).map(TimeUnits::id), others.stream())
                .toList();

        return ErrorCode.INVALID_ARGUMENT.error(
                "unknown unit " + TextValues.shown(name) + Suggestions.didYouMeanOrList(name, known, "units"));
    }

    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int months() {
        return months;
    }

    public int days() {
        return days;
    }

    /** Its length on a wall clock; 0 for a unit of months. */
    public long micros() {
        return micros + days * Moments.DAY;
    }

    public CalendarInterval interval() {
        return new CalendarInterval(months, days, micros);
    }
}
