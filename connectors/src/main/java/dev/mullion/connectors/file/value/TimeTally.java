package dev.mullion.connectors.file.value;

import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.file.format.Cell;
import dev.mullion.plan.type.Kind;
import java.time.Year;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of a field that spell dates or timestamps. */
final class TimeTally {
    private static final int PLANNED_YEARS = 10;

    private long dates;
    private long timestamps;
    private long instants;
    private boolean plain = true;
    private boolean dayFirst;
    private boolean monthFirst;
    private @Nullable ValueExample ambiguous;
    private int firstGuessedYear = Integer.MAX_VALUE;
    private int lastGuessedYear;
    private @Nullable ValueExample lastGuessed;

    void add(TimeScanner time, Cell cell, ValueExample.Place place) {
        if (time.zoned) {
            instants++;
        } else if (time.hasClock) {
            timestamps++;
        } else {
            dates++;
        }
        plain &= time.plain;
        firstGuessedYear = time.guessedYear == 0 ? firstGuessedYear : Math.min(firstGuessedYear, time.guessedYear);
        if (time.guessedYear > lastGuessedYear) {
            lastGuessedYear = time.guessedYear;
            lastGuessed = place.of(cell);
        }
        dayFirst |= time.order == TimeScanner.Order.DAY_FIRST;
        monthFirst |= time.order == TimeScanner.Order.MONTH_FIRST;
        if (time.order != TimeScanner.Order.EVIDENT && ambiguous == null) {
            ambiguous = place.of(cell);
        }
    }

    void merge(TimeTally other) {
        dates += other.dates;
        timestamps += other.timestamps;
        instants += other.instants;
        plain &= other.plain;
        firstGuessedYear = Math.min(firstGuessedYear, other.firstGuessedYear);
        lastGuessed = other.lastGuessedYear > lastGuessedYear ? other.lastGuessed : lastGuessed;
        lastGuessedYear = Math.max(lastGuessedYear, other.lastGuessedYear);
        dayFirst |= other.dayFirst;
        monthFirst |= other.monthFirst;
        ambiguous = ambiguous == null ? other.ambiguous : ambiguous;
    }

    long count() {
        return dates + timestamps + instants;
    }

    boolean mixesZonedAndLocal() {
        return instants > 0 && instants < count();
    }

    /** What the values that can be read only one way say: true for day first. */
    Stream<Boolean> evidence() {
        return Stream.of(true, false).filter(order -> order ? dayFirst : monthFirst);
    }

    /** A value whose spelling does not say whether the day comes first. */
    Optional<ValueExample> ambiguous() {
        return Optional.ofNullable(ambiguous);
    }

    /** A two-digit year that was taken for one far ahead, or for any to come beside years of the last century. */
    Optional<ValueExample> doubtfulYear() {
        int latest = Year.now(ZoneOffset.UTC).getValue() + (firstGuessedYear < 2000 ? 0 : PLANNED_YEARS);
        return Optional.ofNullable(lastGuessed).filter(_example -> lastGuessedYear > latest);
    }

    void countInto(TypeCensus field) {
        field.add(ObservedType.DATE_TEXT, dates);
        field.add(ObservedType.TIMESTAMP_TEXT, timestamps);
        field.add(ObservedType.INSTANT_TEXT, instants);
    }

    boolean arePortableAs(Kind kind) {
        return plain && count() == (kind == Kind.INSTANT ? instants : kind == Kind.DATE ? dates : dates + timestamps);
    }
}
