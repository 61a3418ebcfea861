package dev.mullion.plan;

import java.util.Map;
import java.util.Optional;

/**
 * The expression forms that all of SQL shares. A dialect does not spell these; it says which kinds it can compare and
 * cast. Compared operands have one kind (decimals may differ in scale). The branches of a CASE and the operands of
 * COALESCE, GREATEST and LEAST have exactly the result's type.
 */
public enum Form {
    AND,
    OR,
    NOT,
    IS_NULL,
    IS_NOT_NULL,
    EQUALS,
    NOT_EQUALS,
    LESS,
    LESS_OR_EQUAL,
    GREATER,
    GREATER_OR_EQUAL,
    /** Equal, or both NULL; never NULL itself. */
    NOT_DISTINCT,
    /** (value, candidate, ...). */
    IN,
    /** (when, then, ..., else); only the chosen branch may raise an error. */
    CASE,
    COALESCE,
    /** Two or more operands; skips NULLs. */
    GREATEST,
    LEAST,
    /** To the call's type. Between types of one kind other than DECIMAL it changes no value, though it may convert the parts of one. */
    CAST,
    /** As CAST, with NULL in place of an error. */
    TRY_CAST;

    /** The SQL symbol of a two-sided comparison. */
    public Optional<String> comparison() {
        return Optional.ofNullable(
                switch (this) {
                    case EQUALS -> "=";
                    case NOT_EQUALS -> "<>";
                    case LESS -> "<";
                    case LESS_OR_EQUAL -> "<=";
                    case GREATER -> ">";
                    case GREATER_OR_EQUAL -> ">=";
                    case AND, OR, NOT, IS_NULL, IS_NOT_NULL, NOT_DISTINCT, IN -> null;
                    case CASE, COALESCE, GREATEST, LEAST, CAST, TRY_CAST -> null;
                });
    }

    /** The comparison that says the same with its operands swapped. */
    public Form mirrored() {
        return Map.of(LESS, GREATER, GREATER, LESS, LESS_OR_EQUAL, GREATER_OR_EQUAL, GREATER_OR_EQUAL, LESS_OR_EQUAL)
                .getOrDefault(this, this);
    }
}
