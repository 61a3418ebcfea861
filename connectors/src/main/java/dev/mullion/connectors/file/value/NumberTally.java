package dev.mullion.connectors.file.value;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import dev.mullion.connectors.document.ObservedType;
import dev.mullion.connectors.document.TypeCensus;
import dev.mullion.connectors.file.format.Cell;
import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/** The values of a field that are numbers under one decimal mark. */
final class NumberTally {

    private long integers;
    private long decimals;
    private long floats;
    private int wholeDigits;
    private int scale;
    private boolean plain = true;
    private boolean hasLongFraction;

    /** A number that a double would round. */
    private @Nullable BigDecimal fine;

    /** Whether every long fraction is the shortest spelling of a double, as programs print them. */
    private boolean printedDoubles = true;

    void add(NumberScanner number, Cell cell) {
        plain &= number.plain;
        if (number.floating) {
            floats++;
            return;
        }
        wholeDigits = Math.max(wholeDigits, number.wholeDigits);
        if (fine == null
                && number.wholeDigits + number.scale > TypeCensus.DOUBLE_DIGITS
                && !isPrintedDouble(number.text(cell))) {
            fine = Decimals.parse(number.text(cell))
                    .filter(value -> !Decimals.spellsDouble(value))
                    .orElse(null);
        }
        if (number.isLong(cell)) {
            integers++;
            return;
        }
        decimals++;
        scale = Math.max(scale, number.scale);
        if (number.wholeDigits + number.scale > TypeCensus.DOUBLE_DIGITS && printedDoubles) {
            hasLongFraction = true;
            printedDoubles = isPrintedDouble(number.text(cell));
        }
    }

    /** Counts a JSON number that is too long to scan, and so will be a misfit. */
    void addUnreadable() {
        floats++;
        plain = false;
    }

    void merge(NumberTally other) {
        integers += other.integers;
        decimals += other.decimals;
        floats += other.floats;
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
        plain &= other.plain;
        fine = fine == null ? other.fine : fine;
        hasLongFraction |= other.hasLongFraction;
        printedDoubles &= other.printedDoubles;
    }

    long count() {
        return integers + decimals + floats;
    }

    /** Whether these are whole numbers that no decimal type holds. */
    boolean areHugeIntegers() {
        return scale == 0 && floats == 0 && wholeDigits > Types.MAX_PRECISION;
    }

    void countInto(TypeCensus field) {
        field.addInteger(wholeDigits, integers);
        field.add(ObservedType.DOUBLE, floats);
        Optional.ofNullable(fine).ifPresent(field::note);
        if (hasLongFraction && printedDoubles && scale > Types.USUAL_SCALE) {
            field.add(ObservedType.DOUBLE, decimals);
        } else {
            field.addDecimal(wholeDigits, scale, decimals);
        }
    }

    /** Whether DuckDB reads them all as that type without loss. Its JSON reader takes a fraction through a double. */
    boolean arePortableAs(RelDataType type, boolean fromJson) {
        Kind kind = Kind.of(type);
        if (!plain || !kind.isExactNumber()) {
            return plain && kind == Kind.DOUBLE && wholeDigits <= Types.MAX_PRECISION;
        }
        if (kind.isInteger()) {
            return integers == count() && (kind == Kind.BIGINT || wholeDigits < Types.wholeDigits(type));
        }
        return floats == 0
                && scale <= type.getScale()
                && wholeDigits <= Types.wholeDigits(type)
                && (!fromJson || scale == 0 || wholeDigits + type.getScale() <= TypeCensus.DOUBLE_DIGITS);
    }

    private static boolean isPrintedDouble(String text) {
        double value = NumberInput.parseDouble(text, true);
        if (!Double.isFinite(value)) {
            return false;
        }
        String shortest = NumberOutput.toString(value, true);
        return shortest.equals(text)
                || (!text.endsWith("0") && new BigDecimal(shortest).compareTo(new BigDecimal(text)) == 0);
    }
}
