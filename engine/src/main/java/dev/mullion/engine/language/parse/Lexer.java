package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Cuts a script into statements of lexemes. Columns count code points, and a backslash is an ordinary character outside {@code E'...'}. */
final class Lexer {
    /** In the message of each error that more text could mend. */
    static final String NEVER_CLOSED = "that opens here is never closed";

    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final List<String> LONG_SYMBOLS = List.copyOf(
            Tokens.words(
                    "<<= >>= << >> @> <@ && !~~* !~~ ~~* ~~ !~* !~ ~* ->> -> :: := <= >= <> != || => #>> #> #- ??| ??& ?? ?| ?& @? @@"));

    /** Beyond ASCII anything may be in a name, except the algebra's signs and what word processors put for quotes. */
    private static final String SIGNS = "→⋈×∪⊎∩−‘’“”≤≥≠–—";

    private static final Pattern NUMBER = Pattern.compile("(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?+(\\d++))?");
    private static final Pattern DOLLARS = Pattern.compile("\\$(?:[A-Za-z_]\\w*+)?\\$");
    private static final Pattern NUMBERED_PARAMETER = Pattern.compile("\\$\\d++");
    private static final Set<String> UNWRAPPED = Tokens.words("~ ~* !~ !~* LIKE ILIKE = <> != < <= > >= ||");
    private static final int EXPONENT_DIGITS = 4;
    private static final Pattern TABLE_START = Pattern.compile("\\[\\s*+\\|");

    /** A bracket that starts a line, or that follows a row's last bar. */
    private static final Pattern TABLE_END = Pattern.compile("[\\r\\n]\\h*+]|\\|\\h*+](?=\\h*+(?:[;)}\\r\\n]|--|\\z))");

    private final String script;
    private int offset;
    private int line = 1;
    private int column = 1;

    Lexer(String script) {
        ParserLimits.SCRIPT.check(script.length(), new Position(1, 1));
        this.script = script;
        this.offset = !script.isEmpty() && script.charAt(0) == BYTE_ORDER_MARK ? 1 : 0;
    }

    boolean hasMore() {
        return offset < script.length();
    }

    /** The lexemes of the next statement; the last is its semicolon or the end of the script. */
    List<Lexeme> statement() {
        List<Lexeme> lexemes = new ArrayList<>();
        while (true) {
            Lexeme next = next();
            lexemes.addAll(spelledOut(next));
            unwrapOperator(lexemes);
            if (next.type() == Lexeme.Type.END || next.is(";")) {
                return lexemes;
            }
            Lexeme first = lexemes.get(0);
            ParserLimits.STATEMENT.check(next.end() - first.start(), first.position());
        }
    }

    /** Puts the operator in the place of an {@code OPERATOR(pg_catalog.op)} that has just ended, unless it is arithmetic, which binds otherwise. */
    private static void unwrapOperator(List<Lexeme> lexemes) {
        int last = lexemes.size() - 1;
        for (int start = last - 5; lexemes.get(last).is(")") && start >= Math.max(0, last - 6); start--) {
            List<Lexeme> written = lexemes.subList(start, last + 1);
            if (written.get(0).is("OPERATOR")
                    && written.get(1).is("(")
                    && written.get(2).is("PG_CATALOG")
                    && written.get(3).is(".")
                    && UNWRAPPED.contains(lexemes.get(last - 1).key())) {
                lexemes.remove(last);
                lexemes.subList(start, start + 4).clear();
                return;
            }
        }
    }

    /** PostgreSQL's signs for LIKE, which the definitions of its views show, as words. */
    private static List<Lexeme> spelledOut(Lexeme sign) {
        return sign.type() != Lexeme.Type.SYMBOL || !sign.key().contains("~~")
                ? List.of(sign)
                : Stream.of("NOT", sign.key().endsWith("*") ? "ILIKE" : "LIKE")
                        .skip(sign.key().startsWith("!") ? 0 : 1)
                        .map(word ->
                                new Lexeme(Lexeme.Type.WORD, word, word, sign.start(), sign.end(), sign.position()))
                        .toList();
    }

    Lexeme next() {
        skipSpaceAndComments();
        if (!hasMore()) {
            return take(Lexeme.Type.END, "", offset);
        }
        int first = script.codePointAt(offset);
        if (first == '\'' || ((first == 'n' || first == 'N') && script.startsWith("'", offset + 1))) {
            return quoted(Lexeme.Type.TEXT, script.indexOf('\'', offset));
        }
        if ((first == 'e' || first == 'E') && script.startsWith("'", offset + 1)) {
            return escaped();
        }
        if ((first == 'u' || first == 'U') && script.startsWith("&'", offset + 1)) {
            Lexeme text = quoted(Lexeme.Type.TEXT, offset + 2);
            return new Lexeme(
                    text.type(),
                    TextEscapes.unicode(text.text(), text.position()),
                    "",
                    text.start(),
                    text.end(),
                    text.position());
        }
        if (first == '$' && isDigit(offset + 1)) {
            String written =
                    from(NUMBERED_PARAMETER).results().findFirst().orElseThrow().group();
            Lexeme mark = take(Lexeme.Type.SYMBOL, written, offset + written.length());
            return new Lexeme(mark.type(), written, "?", mark.start(), mark.end(), mark.position());
        }
        if (first == '$' && from(DOLLARS).lookingAt()) {
            return dollarQuoted();
        }
        if ((first == 'x' || first == 'X') && script.startsWith("'", offset + 1)) {
            return binary();
        }
        if (first == '"' || first == '`') {
            return quoted(first == '"' ? Lexeme.Type.DOUBLE_QUOTED : Lexeme.Type.BACKTICKED, offset);
        }
        if (isDigit(offset) || (first == '.' && isDigit(offset + 1))) {
            return number();
        }
        if (startsWord(first)) {
            int end = wordEnd(offset);
            ParserLimits.NAME.check(end - offset, here());
            return take(Lexeme.Type.WORD, script.substring(offset, end), end);
        }
        if (first == '[' && from(TABLE_START).lookingAt()) {
            return table();
        }
        return symbol(first);
    }

    private Lexeme symbol(int first) {
        for (String symbol : LONG_SYMBOLS) {
            if (script.startsWith(symbol, offset) && !script.startsWith("?||", offset)) {
                return take(Lexeme.Type.SYMBOL, symbol, offset + symbol.length());
            }
        }
        return take(Lexeme.Type.SYMBOL, Character.toString(first), offset + Character.charCount(first));
    }

    private Lexeme quoted(Lexeme.Type type, int opening) {
        String quote = script.substring(opening, opening + 1);
        int closing = script.indexOf(quote, opening + 1);
        while (closing >= 0 && script.startsWith(quote, closing + 1)) {
            closing = script.indexOf(quote, closing + 2);
        }
        if (closing < 0) {
            throw error("the quote " + quote + " " + NEVER_CLOSED);
        }
        return take(type, script.substring(opening + 1, closing).replace(quote + quote, quote), closing + 1);
    }

    private Lexeme escaped() {
        int end = offset + 2;
        while (end < script.length() && (script.charAt(end) != '\'' || script.startsWith("''", end))) {
            end += script.charAt(end) == '\\' || script.charAt(end) == '\'' ? 2 : 1;
        }
        if (end >= script.length()) {
            throw error("the quote ' " + NEVER_CLOSED);
        }
        return take(Lexeme.Type.TEXT, TextEscapes.read(script.substring(offset + 2, end), here()), end + 1);
    }

    private Lexeme dollarQuoted() {
        String quote = script.substring(offset, script.indexOf('$', offset + 1) + 1);
        int closing = script.indexOf(quote, offset + quote.length());
        if (closing < 0) {
            throw error("the quote " + Lexeme.shortened(quote) + " " + NEVER_CLOSED);
        }
        return take(Lexeme.Type.TEXT, script.substring(offset + quote.length(), closing), closing + quote.length());
    }

    private Lexeme binary() {
        Lexeme binary = quoted(Lexeme.Type.BINARY, offset + 1);
        if (binary.text().length() % 2 != 0 || !binary.text().chars().allMatch(HexFormat::isHexDigit)) {
            throw binary.error(ErrorCode.SYNTAX, "a binary string is made of pairs of hexadecimal digits");
        }
        return binary;
    }

    private Lexeme number() {
        Matcher number = from(NUMBER);
        int end = number.lookingAt() ? number.end() : offset;
        ParserLimits.NUMBER.check(end - offset, here());
        if (wordEnd(end) > end) {
            throw error(Lexeme.shortened(script.substring(offset, wordEnd(end)))
                    + " is not a number; a name that starts with a digit needs quotes");
        }
        if (number.end(1) - number.start(1) > EXPONENT_DIGITS) {
            throw ErrorCode.OVERFLOW.error("this number's exponent is out of range", here());
        }
        return take(Lexeme.Type.NUMBER, number.group(), end);
    }

    private Lexeme table() {
        Matcher end = from(TABLE_END);
        if (!end.find()) {
            throw error("the inline table " + NEVER_CLOSED + "; end it with a line that starts with ]");
        }
        return take(Lexeme.Type.TABLE, script.substring(offset, end.end()), end.end());
    }

    private void skipSpaceAndComments() {
        while (hasMore()) {
            if (isSpace(script.charAt(offset))) {
                advanceTo(offset + 1);
            } else if (script.startsWith("--", offset)) {
                while (hasMore() && script.charAt(offset) != '\n' && script.charAt(offset) != '\r') {
                    advanceTo(offset + 1);
                }
            } else if (script.startsWith("/*", offset)) {
                int end = script.indexOf("*/", offset + 2);
                if (end < 0) {
                    throw error("the comment " + NEVER_CLOSED);
                }
                advanceTo(end + 2);
            } else {
                return;
            }
        }
    }

    private int wordEnd(int start) {
        int end = start;
        while (end < script.length()
                && (startsWord(script.codePointAt(end)) || isDigit(end) || script.charAt(end) == '$')) {
            end += Character.charCount(script.codePointAt(end));
        }
        return end;
    }

    private static boolean startsWord(int character) {
        if (character < 128) {
            return Character.isLetter(character) || character == '_';
        }
        return !isSpace(character) && !Character.isISOControl(character) && SIGNS.indexOf(character) < 0;
    }

    private static boolean isSpace(int character) {
        return Character.isWhitespace(character) || Character.isSpaceChar(character);
    }

    private boolean isDigit(int at) {
        return at < script.length() && script.charAt(at) >= '0' && script.charAt(at) <= '9';
    }

    private Matcher from(Pattern pattern) {
        return pattern.matcher(script).region(offset, script.length());
    }

    private Lexeme take(Lexeme.Type type, String text, int end) {
        // Only ASCII has keywords in either case: the upper case of σ is a name, and that of ı is not an I.
        boolean ascii = type == Lexeme.Type.WORD && text.chars().allMatch(character -> character < 128);
        String key = type == Lexeme.Type.WORD || type == Lexeme.Type.SYMBOL ? text : "";
        Lexeme lexeme = new Lexeme(type, text, ascii ? key.toUpperCase(Locale.ROOT) : key, offset, end, here());
        advanceTo(end);
        return lexeme;
    }

    private void advanceTo(int end) {
        for (; offset < end; offset++) {
            char passed = script.charAt(offset);
            if (passed == '\n' || (passed == '\r' && !script.startsWith("\n", offset + 1))) {
                line++;
                column = 1;
            } else if (!Character.isLowSurrogate(passed)) {
                column++;
            }
        }
    }

    private Position here() {
        return new Position(line, column);
    }

    private MullionException error(String detail) {
        return ErrorCode.SYNTAX.error(detail, here());
    }
}
