package dev.mullion.dialects.capability;

/** An error in a value, which must read the same whichever database met it. */
public enum Fault {
    DIVISION_BY_ZERO,
    OVERFLOW,
    /** Text that is not a number or a date, or an operand outside a function's domain. */
    INVALID_VALUE,
    /** A second row from a subquery that stands for one value. */
    TOO_MANY_ROWS,
    /** A stored value that does not fit its column's type. */
    MISFIT,
    /** A value that would be too long, or too deep. */
    LIMIT_EXCEEDED;

    /** A fault found in a source's error, with the words to show for it. */
    public record Found(Fault fault, String detail) {}
}
