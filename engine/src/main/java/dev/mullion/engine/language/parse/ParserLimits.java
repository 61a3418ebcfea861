package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import java.util.Locale;

/** How much the parser takes. Input past one of these is refused before the grammar sees it. */
enum ParserLimits {
    SCRIPT(16_000_000, "a script may have at most %,d characters"),
    STATEMENT(1_000_000, "a statement may have at most %,d characters"),
    NESTING(100, "brackets and CASE may each be nested at most %,d deep"),
    /** Calcite's precedence parser is quadratic in this. */
    OPERATORS(2_000, "an expression may have at most %,d operators; for a long list of values, use IN"),
    COMPARISONS(10, "at most %,d of LIKE and BETWEEN may follow one another with no AND or OR between them"),
    RELATIONS(500, "at most %,d joins or set operations may follow one another"),
    NUMBER(400, "a number may have at most %,d characters"),
    NAME(1_000, "a name may have at most %,d characters");

    private final int most;
    private final String message;

    ParserLimits(int most, String message) {
        this.most = most;
        this.message = message;
    }

    void check(int amount, Position position) {
        if (amount > most) {
            throw ErrorCode.LIMIT_EXCEEDED.error(String.format(Locale.ROOT, message, most), position);
        }
    }
}
