package dev.mullion.connectors.document;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Decimals;
import dev.mullion.plan.Each;
import dev.mullion.plan.type.Types;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.jspecify.annotations.Nullable;

/**
 * Counts the types of the values at one place in many documents, and at every place inside it. The root stands for the
 * documents themselves. Used by one thread; several can be merged.
 */
@SuppressWarnings("EnumOrdinal") // counts are added once for each value of a file, so they are a plain array
public final class TypeCensus {
    /** How many objects and arrays may lie around a value. */
    public static final int MAX_DEPTH = 100;

    /** How many fields documents may have at their top. */
    public static final int MAX_FIELDS = 4096;

    /** A nested object with more fields is a map, and is plain JSON. */
    public static final int MAX_NESTED_FIELDS = 1000;

    /** How many nested places are told apart in all. Objects that would add more are plain JSON. */
    private static final int MAX_PLACES = 50_000;

    /** A double holds any decimal of this many digits exactly enough to give it back. */
    public static final int DOUBLE_DIGITS = 15;

    /** Up to this precision a decimal is held in 64 bits. */
    private static final int SHORT_PRECISION = 18;

    private static final int LONG_DIGITS = 19;
    private static final List<ObservedType> TYPES = List.of(ObservedType.values());

    private final TypeCensus root;
    private final int depth;
    private final long[] counts = new long[TYPES.size()];
    private final Map<String, TypeCensus> fields = new LinkedHashMap<>();
    private @Nullable TypeCensus element;

    /** Takes the counts of the fields that there is no room for. */
    private @Nullable TypeCensus overflow;

    private int places;
    private int wholeDigits;
    private int scale;
    private boolean finerThanDouble;

    /** The census of no documents yet. */
    public TypeCensus() {
        this.root = this;
        this.depth = 0;
    }

    private TypeCensus(TypeCensus parent) {
        if (parent.depth == MAX_DEPTH) {
            throw ErrorCode.LIMIT_EXCEEDED.error("a document is nested more than " + MAX_DEPTH + " levels deep");
        }
        this.root = parent.root;
        this.depth = parent.depth + 1;
        root.places++;
    }

    /** The place of a field of the objects here. Asking for it makes the field known, even if it is always null. */
    public TypeCensus field(String name) {
        TypeCensus known = fields.get(name);
        if (known != null) {
            return known;
        }
        if (depth == 0 && fields.size() == MAX_FIELDS) {
            throw ErrorCode.LIMIT_EXCEEDED.error("the documents have more than " + MAX_FIELDS + " different fields");
        }
        if (depth > 0 && (fields.size() == MAX_NESTED_FIELDS || root.places >= MAX_PLACES)) {
            return overflow();
        }
        TypeCensus added = new TypeCensus(this);
        fields.put(name, added);
        return added;
    }

    /** The place of the elements of the arrays here. */
    public TypeCensus element() {
        if (element == null) {
            element = new TypeCensus(this);
        }
        return element;
    }

    public void add(ObservedType type) {
        add(type, 1);
    }

    /** Counts values here. An integer counted this way is taken to need all of its 19 digits. */
    public void add(ObservedType type, long count) {
        counts[type.ordinal()] += count;
        if (type == ObservedType.INTEGER && count > 0) {
            wholeDigits = Math.max(wholeDigits, LONG_DIGITS);
        }
    }

    /** Counts whole numbers within 64 bits, of at most so many digits. */
    public void addInteger(int digits, long count) {
        counts[ObservedType.INTEGER.ordinal()] += count;
        wholeDigits = Math.max(wholeDigits, digits);
    }

    /** Counts fixed-point numbers with at most so many digits before and after the point. */
    public void addDecimal(int before, int after, long count) {
        counts[ObservedType.DECIMAL.ordinal()] += count;
        wholeDigits = Math.max(wholeDigits, before);
        scale = Math.max(scale, after);
    }

    /** Looks at the digits of an exact number that is counted here. */
    public void note(BigDecimal number) {
        finerThanDouble = finerThanDouble || (number.precision() > DOUBLE_DIGITS && !Decimals.spellsDouble(number));
    }

    /** Adds all that another census has counted; its new fields come last. */
    public void merge(TypeCensus other) {
        Arrays.setAll(counts, index -> counts[index] + other.counts[index]);
        wholeDigits = Math.max(wholeDigits, other.wholeDigits);
        scale = Math.max(scale, other.scale);
        finerThanDouble |= other.finerThanDouble;
        other.fields.forEach((name, field) -> field(name).merge(field));
        if (other.element != null) {
            element().merge(other.element);
        }
        if (other.overflow != null) {
            overflow().merge(other.overflow);
        }
    }

    public long count(ObservedType type) {
        return counts[type.ordinal()];
    }

    /** The most digits before the point of a number here. */
    public int wholeDigits() {
        return wholeDigits;
    }

    /** The most digits after it. */
    public int scale() {
        return scale;
    }

    /** The fields met here, in the order they were met. */
    public Map<String, TypeCensus> fields() {
        return Collections.unmodifiableMap(fields);
    }

    /** What the values here are read as. A place that held only nulls is text. */
    public RelDataType type() {
        return switch (commonest()) {
            case NUMBER -> depth > 1 && roundsAsDouble() ? Types.JSON : numberType();
            case TEXT -> textType();
            case BOOLEAN -> Types.BOOLEAN;
            case INSTANT -> Types.INSTANT;
            case BINARY -> Types.BINARY;
            case OBJECT ->
                overflow != null
                        ? Types.JSON
                        : Types.row(List.copyOf(fields.keySet()), Each.map(fields.values(), TypeCensus::type));
            case ARRAY -> Types.array(element == null ? Types.TEXT : element.type());
        };
    }

    /** Whether only DOUBLE holds all the numbers here, and it would round one. */
    public boolean roundsAsDouble() {
        return finerThanDouble && numberType().equals(Types.DOUBLE);
    }

    /** The place at the end of some names; arrays on the way have none. */
    public Optional<TypeCensus> at(List<String> path) {
        if (path.isEmpty()) {
            return Optional.of(this);
        }
        TypeCensus field = fields.get(path.get(0));
        return field != null
                ? field.at(path.subList(1, path.size()))
                : Optional.ofNullable(element).flatMap(inner -> inner.at(path));
    }

    /** Whether no value but null, or an array of those, has been counted here. */
    public boolean holdsOnlyNulls() {
        return total() == count(ObservedType.ARRAY) && (element == null || element.holdsOnlyNulls());
    }

    /** How many values were counted here. */
    public long total() {
        return Arrays.stream(counts).sum();
    }

    /** How many of them its type cannot hold. */
    public long strays() {
        return total() - count(commonest()) - (hasScalarsAmongText() ? scalars() : 0);
    }

    /** Whether most values are plain text, and some are numbers or booleans, which are then read as their text. */
    public boolean hasScalarsAmongText() {
        return commonest() == ObservedType.Family.TEXT && textType().equals(Types.TEXT) && scalars() > 0;
    }

    private long scalars() {
        return count(ObservedType.Family.NUMBER) + count(ObservedType.Family.BOOLEAN);
    }

    private TypeCensus overflow() {
        if (overflow == null) {
            overflow = new TypeCensus(this);
        }
        return overflow;
    }

    private ObservedType.Family commonest() {
        ObservedType.Family best = total() == 0 ? ObservedType.Family.TEXT : ObservedType.Family.NUMBER;
        for (ObservedType.Family family : ObservedType.Family.values()) {
            if (count(family) > count(best)) {
                best = family;
            }
        }
        return best;
    }

    private long count(ObservedType.Family family) {
        return TYPES.stream()
                .filter(type -> type.family() == family)
                .mapToLong(this::count)
                .sum();
    }

    private RelDataType numberType() {
        if (count(ObservedType.DOUBLE) > 0) {
            return Types.DOUBLE;
        }
        if (count(ObservedType.DECIMAL) == 0) {
            return Types.BIGINT;
        }
        long digits = (long) wholeDigits + scale;
        if (digits > Types.MAX_PRECISION) {
            return Types.DOUBLE;
        }
        return Types.decimal(digits <= SHORT_PRECISION ? SHORT_PRECISION : Types.MAX_PRECISION, scale);
    }

    /** Text is a time only if all of it is. Dates widen to timestamps; times with and without an offset do not mix. */
    private RelDataType textType() {
        long all = count(ObservedType.Family.TEXT);
        if (all == 0) {
            return Types.TEXT;
        }
        if (count(ObservedType.UUID) == all) {
            return Types.UUID;
        }
        if (count(ObservedType.DATE_TEXT) == all) {
            return Types.DATE;
        }
        if (count(ObservedType.DATE_TEXT) + count(ObservedType.TIMESTAMP_TEXT) == all) {
            return Types.TIMESTAMP;
        }
        return count(ObservedType.INSTANT_TEXT) == all ? Types.INSTANT : Types.TEXT;
    }
}
