package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import java.util.Locale;

/**
 * A word, literal or symbol of a script.
 *
 * @param text without its quotes
 * @param key what keywords and symbols are compared with: the text in upper case, or empty if it is neither
 * @param start the offset of its first character in the script
 * @param end the offset after its last character
 */
record Lexeme(Type type, String text, String key, int start, int end, Position position) {
    enum Type {
        WORD,
        SYMBOL,
        NUMBER,
        TEXT,
        BINARY,
        BACKTICKED,
        /** A name in SQL and text in the algebra. */
        DOUBLE_QUOTED,
        /** An inline table with its brackets. */
        TABLE,
        END
    }

    private static final int SHOWN = 40;

    boolean is(String wordOrSymbol) {
        return key.equals(wordOrSymbol);
    }

    /** Whether it is a parameter such as {@code $1}, which has the key of a question mark. */
    boolean isNumberedParameter() {
        return is("?") && text.startsWith("$");
    }

    boolean isWholeNumber() {
        return type == Type.NUMBER && text.chars().allMatch(Character::isDigit);
    }

    MullionException error(ErrorCode code, String detail) {
        return code.error(detail, position);
    }

    /** The error of finding this where something else should stand. */
    MullionException insteadOf(String expected) {
        return error(ErrorCode.SYNTAX, "expected " + expected + ", found " + shown());
    }

    private String shown() {
        return switch (type) {
            case END -> "the end of the statement";
            case TABLE -> "an inline table";
            case TEXT -> "the text '" + shortened(text) + "'";
            case BINARY -> "a binary string";
            case BACKTICKED -> "`" + shortened(text) + "`";
            case DOUBLE_QUOTED -> "\"" + shortened(text) + "\"";
            case WORD, NUMBER -> shortened(text);
            case SYMBOL ->
                switch (Character.getType(text.codePointAt(0))) {
                    case Character.CONTROL, Character.FORMAT, Character.SURROGATE ->
                        String.format(Locale.ROOT, "the character U+%04X", text.codePointAt(0));
                    default -> text.equals(";") ? "the end of the statement" : "'" + text + "'";
                };
        };
    }

    /** The start of a user's text, fit for a message of one line. */
    static String shortened(String text) {
        boolean cut = text.codePointCount(0, text.length()) > SHOWN;
        String start = cut ? text.substring(0, text.offsetByCodePoints(0, SHOWN)) + "..." : text;
        return start.replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}]", " ");
    }
}
