package dev.mullion.connectors.document;

/** The type of one value in a document. A null or missing value has none. */
public enum ObservedType {
    /** A whole number within 64 bits. */
    INTEGER(Family.NUMBER),
    /** Any other number with a fixed point; {@link TypeCensus#addDecimal} counts these. */
    DECIMAL(Family.NUMBER),
    /** A binary fraction, or a number written with an exponent. */
    DOUBLE(Family.NUMBER),
    TEXT(Family.TEXT),
    /** Text that spells a date, in a format that has no dates of its own. */
    DATE_TEXT(Family.TEXT),
    TIMESTAMP_TEXT(Family.TEXT),
    INSTANT_TEXT(Family.TEXT),
    UUID(Family.TEXT),
    /** A value that is not text but is read as its text, such as a regular expression. */
    OTHER(Family.TEXT),
    BOOLEAN(Family.BOOLEAN),
    INSTANT(Family.INSTANT),
    BINARY(Family.BINARY),
    OBJECT(Family.OBJECT),
    ARRAY(Family.ARRAY);

    /** Types that widen to one. Of two families that are equally common, the earlier wins. */
    enum Family {
        NUMBER,
        INSTANT,
        TEXT,
        BOOLEAN,
        BINARY,
        OBJECT,
        ARRAY
    }

    private final Family family;

    ObservedType(Family family) {
        this.family = family;
    }

    Family family() {
        return family;
    }
}
