package dev.mullion.plan.type;

import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.calcite.rel.type.RelDataType;

/** A type without its precision or its parts: the grain at which dialects state what they can do. */
public enum Kind {
    BOOLEAN(Carrier.BOOLEAN),
    /** 32 bits. Narrower integers read as this. */
    INTEGER(Carrier.INTEGER),
    /** 64 bits. A {@linkplain Types#DURATION duration} is also this, in microseconds. */
    BIGINT(Carrier.BIGINT),
    DECIMAL(Carrier.DECIMAL),
    /** Can be read, compared and chosen from; arithmetic first widens it to DOUBLE. */
    REAL(Carrier.REAL),
    DOUBLE(Carrier.DOUBLE),
    TEXT(Carrier.TEXT),
    BINARY(Carrier.BINARY),
    DATE(Carrier.DATE),
    TIME(Carrier.TIME),
    /** A wall-clock value. */
    TIMESTAMP(Carrier.TIMESTAMP),
    INSTANT(Carrier.INSTANT),
    /** In lower case, with its hyphens. */
    UUID(Carrier.TEXT),
    /** An address, with a slash and the length of its network unless it is a host. */
    INET(Carrier.TEXT),
    /** One of the type's labels. */
    ENUM(Carrier.TEXT),
    /** Text that compares as its lower case does. */
    CITEXT(Carrier.TEXT),
    /** Months, days and microseconds, as a literal spells them. */
    INTERVAL(Carrier.TEXT),
    JSON(Carrier.TEXT),
    /** A JSON array. As in a row and a map, the text is as its source wrote it, and the type says how a part is read. */
    ARRAY(Carrier.TEXT),
    /** A JSON object, in which a NULL field may be missing. */
    ROW(Carrier.TEXT),
    /** A JSON object whose names are the text of the keys. */
    MAP(Carrier.TEXT),
    /** The text of a value whose order is not known. Binding lets no query ask for that; a plan takes the text's. */
    OTHER(Carrier.TEXT);

    /** The kinds that are not {@linkplain #isRich rich}. */
    public static final List<Kind> PLAIN =
            Stream.of(values()).filter(kind -> !kind.isRich()).toList();

    public static final List<Kind> RICH =
            Stream.of(values()).filter(Kind::isRich).toList();

    private final Carrier carrier;

    Kind(Carrier carrier) {
        this.carrier = carrier;
    }

    /** The kind of a type from {@link Types}. */
    public static Kind of(RelDataType type) {
        if (type instanceof RichType rich) {
            return rich.kind();
        }
        return switch (type.getSqlTypeName()) {
            case BOOLEAN -> BOOLEAN;
            case INTEGER, TINYINT -> INTEGER;
            case BIGINT, INTERVAL_DAY_SECOND -> BIGINT;
            case DECIMAL -> DECIMAL;
            case REAL -> REAL;
            case DOUBLE -> DOUBLE;
            case CHAR, VARCHAR -> TEXT;
            case BINARY, VARBINARY -> BINARY;
            case DATE -> DATE;
            case TIME -> TIME;
            case TIMESTAMP -> TIMESTAMP;
            case TIMESTAMP_WITH_LOCAL_TIME_ZONE -> INSTANT;
            default -> throw new IllegalArgumentException("not a type of a plan: " + type);
        };
    }

    public Carrier carrier() {
        return carrier;
    }

    public Class<?> javaClass() {
        return carrier.javaClass();
    }

    /** Whether its values are carried as text, but mean more than that. */
    public boolean isRich() {
        return compareTo(INSTANT) > 0;
    }

    public boolean isNested() {
        return this == ARRAY || this == ROW || this == MAP;
    }

    public boolean holdsJson() {
        return this == JSON || isNested();
    }

    /** Whether two values are equal just when what carries them is. */
    public boolean equalsAsCarried() {
        return sortsAsCarried() || this == ENUM;
    }

    /** Whether no function can tell two equal values apart, as one can 0 and -0, or a day and 24 hours. */
    public boolean hasOneSpelling() {
        return equalsAsCarried() && !isFloating();
    }

    /** Whether values are in the order of what carries them. */
    public boolean sortsAsCarried() {
        return !isRich() || this == UUID || this == OTHER;
    }

    public boolean isInteger() {
        return this == INTEGER || this == BIGINT;
    }

    public boolean isExactNumber() {
        return isInteger() || this == DECIMAL;
    }

    public boolean isFloating() {
        return this == REAL || this == DOUBLE;
    }

    public boolean isNumber() {
        return isExactNumber() || isFloating();
    }

    /** The name in feature ids and messages. */
    public String id() {
        return name().toLowerCase(Locale.ROOT);
    }
}
