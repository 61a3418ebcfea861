package dev.mullion.connectors.file.value;

import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.file.format.Cell;
import dev.mullion.connectors.file.format.CsvWords;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * All that was seen in one top-level field. Text is tallied under every reading that it allows, since which is right,
 * a decimal point or comma, a day or a month first, may show only in the last record.
 */
final class FieldTally {
    /** After this many values of which few had a type, a CSV column is text, and is looked at no further. */
    private static final int ENOUGH = 1000;

    final String name;
    final NumberTally point = new NumberTally();
    final NumberTally comma = new NumberTally();
    final TimeTally times = new TimeTally();

    long values;
    long booleans;
    long strings;
    long nested;
    long placeholders;

    /** CSV values with no reading but text. */
    long texts;

    private boolean coded;

    /** Whole numbers written with a plus. */
    private long plussed;

    boolean portable = true;

    @Nullable
    ValueExample firstText;

    /** A number that the decimal mark matters to. */
    @Nullable
    ValueExample firstMarked;

    /** The last record that had this field. */
    long lastRecord = -1;

    FieldTally(String name) {
        this.name = name;
    }

    /** Counts a value of a CSV file. */
    void addUntyped(Cell cell, Scanners scanners, ValueExample.Place place) {
        if (texts > ENOUGH && texts > values / 2) {
            texts++;
        } else if (addNumber(cell, scanners, place)) {
            return;
        } else if (scanners.time().scan(cell)) {
            times.add(scanners.time(), cell, place);
        } else if (CsvWords.isBoolean(cell)) {
            booleans++;
        } else if (CsvWords.isPlaceholder(cell)) {
            placeholders++;
        } else {
            addText(cell, place);
        }
    }

    /** Counts a value of a table that has no reading but text. */
    void addText(Cell cell, ValueExample.Place place) {
        texts++;
        firstText = firstText == null ? place.of(cell) : firstText;
    }

    /** Counts a JSON string. One that is no time makes them all text. */
    void addString(Cell cell, Scanners scanners, ValueExample.Place place) {
        if (strings++ == times.count() && scanners.time().scan(cell)) {
            times.add(scanners.time(), cell, place);
        }
    }

    void merge(FieldTally other) {
        point.merge(other.point);
        comma.merge(other.comma);
        times.merge(other.times);
        values += other.values;
        booleans += other.booleans;
        strings += other.strings;
        nested += other.nested;
        placeholders += other.placeholders;
        texts += other.texts;
        coded |= other.coded;
        plussed += other.plussed;
        portable &= other.portable;
        firstText = firstText == null ? other.firstText : firstText;
        firstMarked = firstMarked == null ? other.firstMarked : firstMarked;
    }

    NumberTally numbers(char mark) {
        return mark == '.' ? point : comma;
    }

    /** How many values stand for something. */
    long present() {
        return values - placeholders;
    }

    /** Whether its numbers are more likely codes, as they are if all have a plus, like dialling codes. */
    boolean hasCodes() {
        return coded || (plussed > 0 && plussed == point.count());
    }

    /** The decimal mark under which more of its values are numbers, if there is one. */
    Optional<Character> evidentMark() {
        if (point.count() == comma.count() || Math.max(point.count(), comma.count()) * 2 <= present()) {
            return Optional.empty();
        }
        return Optional.of(point.count() > comma.count() ? '.' : ',');
    }

    /** Adds the scalars of a JSON field to its census, which has the nested values already. */
    void countJson(TypeCensus field) {
        point.countInto(field);
        times.countInto(field);
        field.add(ObservedType.TEXT, strings - times.count());
        field.add(ObservedType.BOOLEAN, booleans);
    }

    /**
     * Adds a CSV column to its census. Every value of it is good text, so a mixed column is text and loses nothing,
     * unless the config asks for misfits to be NULL.
     */
    void countUntyped(TypeCensus field, char mark, boolean misfitAsNull) {
        NumberTally numbers = numbers(mark);
        long typed = mostOfOneType(mark);
        if (typed == 0 || (typed < present() && !(misfitAsNull && typed * 2 > present()))) {
            field.add(ObservedType.TEXT, values);
        } else if (typed == booleans) {
            field.add(ObservedType.BOOLEAN, booleans);
        } else if (typed == times.count()) {
            times.countInto(field);
        } else {
            numbers.countInto(field);
        }
    }

    long mostOfOneType(char mark) {
        long numbers = hasCodes() || numbers(mark).areHugeIntegers()
                ? 0
                : numbers(mark).count();
        return Math.max(numbers, Math.max(times.count(), booleans));
    }

    /** Whether DuckDB, told to read the field as this type, gives what {@link CellReader} gives. */
    boolean isPortableAs(RelDataType type, char mark, boolean json) {
        if (values == 0 || !portable) {
            return portable;
        }
        if (Types.holdsJson(type)) {
            return nested == values;
        }
        Kind kind = Kind.of(type);
        return switch (kind.carrier()) {
            case TEXT ->
                (kind == Kind.TEXT || kind == Kind.OTHER || kind == Kind.CITEXT) && (!json || strings == values);
            case BOOLEAN -> booleans == values;
            case INTEGER, BIGINT, DECIMAL, DOUBLE ->
                numbers(mark).count() == values && numbers(mark).arePortableAs(type, json);
            case DATE, TIMESTAMP, INSTANT -> times.count() == values && times.arePortableAs(kind);
            case REAL, BINARY, TIME -> false;
        };
    }

    private boolean addNumber(Cell cell, Scanners scanners, ValueExample.Place place) {
        boolean underPoint = scanners.point().scan(cell);
        if (underPoint) {
            add(point, scanners.point(), cell, place);
            if (!scanners.point().marked) {
                comma.add(scanners.point(), cell);
                return true;
            }
            // Only three digits after a point can be thousands.
            if (scanners.point().plain && scanners.point().scale != 3) {
                return true;
            }
        } else if (cell.end() - cell.start() > 7 && cell.bytes()[cell.start() + 4] == '-') {
            return false;
        }
        boolean underComma = scanners.comma().scan(cell);
        if (underComma) {
            add(comma, scanners.comma(), cell, place);
        }
        return underPoint || underComma;
    }

    private void add(NumberTally tally, NumberScanner number, Cell cell, ValueExample.Place place) {
        tally.add(number, cell);
        coded |= number.code;
        plussed += cell.bytes()[cell.start()] == '+' && !number.marked && !number.floating ? 1 : 0;
        if (number.marked && firstMarked == null) {
            firstMarked = place.of(cell);
        }
    }
}
