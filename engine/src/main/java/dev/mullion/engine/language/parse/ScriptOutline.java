package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.MullionException;
import java.util.ArrayList;
import java.util.List;

/**
 * The pieces of a text that need not be a valid script, for editors and logs. Comments and space are no pieces.
 *
 * @param pieces in order; after the first that cannot be read, the rest of the text is one piece
 */
public record ScriptOutline(String text, List<Piece> pieces) {
    /** What a piece is. */
    public enum Sort {
        WORD,
        SYMBOL,
        NUMBER,
        /** Text in single quotes, a binary string or an inline table. */
        LITERAL,
        /** A name in SQL and text in the algebra. */
        DOUBLE_QUOTED,
        BACKTICKED,
        /** A quote, comment or inline table that is still open. */
        UNCLOSED,
        UNREADABLE
    }

    /** The characters from {@code start} up to {@code end}, and what they say without their quotes. */
    public record Piece(Sort sort, String value, int start, int end) {
        public boolean isSymbol(String symbol) {
            return sort == Sort.SYMBOL && value.equals(symbol);
        }

        public boolean isName() {
            return sort == Sort.WORD || sort == Sort.DOUBLE_QUOTED || sort == Sort.BACKTICKED;
        }
    }

    public static ScriptOutline of(String text) {
        List<Piece> pieces = new ArrayList<>();
        int end = 0;
        try {
            Lexer lexer = new Lexer(text);
            for (Lexeme next = lexer.next(); next.type() != Lexeme.Type.END; next = lexer.next()) {
                pieces.add(new Piece(sort(next.type()), next.text(), next.start(), next.end()));
                end = next.end();
            }
        } catch (MullionException failure) {
            Sort sort = failure.detail().contains(Lexer.NEVER_CLOSED) ? Sort.UNCLOSED : Sort.UNREADABLE;
            String rest = text.substring(end).stripLeading();
            pieces.add(new Piece(sort, rest, text.length() - rest.length(), text.length()));
        }
        return new ScriptOutline(text, List.copyOf(pieces));
    }

    /** Whether the text holds nothing to run, or its last statement has its semicolon. */
    public boolean isFinished() {
        if (pieces.isEmpty()) {
            return true;
        }
        Piece last = pieces.get(pieces.size() - 1);
        return last.isSymbol(";")
                || (last.sort() == Sort.UNREADABLE
                        && last.value().stripTrailing().endsWith(";"));
    }

    /**
     * The text on one line, without its comments, and with {@code ?} for all that may be a value. Double quotes hold a
     * value in the algebra, so what is in them stays only beside a dot.
     */
    public String masked() {
        StringBuilder masked = new StringBuilder();
        for (int index = 0; index < pieces.size(); index++) {
            Piece piece = pieces.get(index);
            if (index > 0 && piece.start() > pieces.get(index - 1).end()) {
                masked.append(' ');
            }
            boolean shown = switch (piece.sort()) {
                case WORD, SYMBOL, BACKTICKED -> true;
                case DOUBLE_QUOTED -> isDot(index - 1) || isDot(index + 1);
                case NUMBER, LITERAL, UNCLOSED, UNREADABLE -> false;
            };
            masked.append(shown ? text.substring(piece.start(), piece.end()) : "?");
        }
        return masked.toString();
    }

    private boolean isDot(int index) {
        return index >= 0 && index < pieces.size() && pieces.get(index).isSymbol(".");
    }

    private static Sort sort(Lexeme.Type type) {
        return switch (type) {
            case WORD -> Sort.WORD;
            case SYMBOL, END -> Sort.SYMBOL;
            case NUMBER -> Sort.NUMBER;
            case TEXT, BINARY, TABLE -> Sort.LITERAL;
            case DOUBLE_QUOTED -> Sort.DOUBLE_QUOTED;
            case BACKTICKED -> Sort.BACKTICKED;
        };
    }
}
