package dev.mullion.server.shell;

import dev.mullion.engine.language.parse.ScriptOutline;
import dev.mullion.engine.language.parse.ScriptOutline.Piece;
import java.util.List;
import org.jline.reader.CompletingParsedLine;
import org.jline.reader.EOFError;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;

/**
 * What has been typed, as the line editor asks about it.
 *
 * @param wordStart where the name or backslashed word that ends at the cursor starts
 */
record TypedInput(String line, int cursor, int wordStart) implements CompletingParsedLine {
    /** Has Enter start another line until the statement has its semicolon. */
    static final class Ends implements Parser {
        @Override
        public ParsedLine parse(String line, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE && !isFinished(line)) {
                throw new EOFError(-1, -1, "the statement has no semicolon yet");
            }
            return at(line, Math.max(0, Math.min(cursor, line.length())));
        }

        /** A backslash is an ordinary character in both languages. */
        @Override
        public boolean isEscapeChar(char character) {
            return false;
        }
    }

    static boolean isFinished(String text) {
        return Directive.parse(text).isPresent() || ScriptOutline.of(text).isFinished();
    }

    static TypedInput at(String line, int cursor) {
        List<Piece> pieces = ScriptOutline.of(line.substring(0, cursor)).pieces();
        if (pieces.isEmpty() || pieces.get(pieces.size() - 1).end() < cursor) {
            return new TypedInput(line, cursor, cursor);
        }
        Piece last = pieces.get(pieces.size() - 1);
        if (last.sort() == ScriptOutline.Sort.SYMBOL && !last.isSymbol("\\")) {
            return new TypedInput(line, cursor, cursor);
        }
        boolean backslashed = last.sort() == ScriptOutline.Sort.WORD && line.startsWith("\\", last.start() - 1);
        return new TypedInput(line, cursor, backslashed ? last.start() - 1 : last.start());
    }

    @Override
    public String word() {
        return line.substring(wordStart, cursor);
    }

    @Override
    public int wordCursor() {
        return cursor - wordStart;
    }

    @Override
    public int wordIndex() {
        return 0;
    }

    @Override
    public List<String> words() {
        return List.of(word());
    }

    @Override
    public CharSequence escape(CharSequence candidate, boolean complete) {
        return candidate;
    }

    @Override
    public int rawWordCursor() {
        return wordCursor();
    }

    @Override
    public int rawWordLength() {
        return wordCursor();
    }
}
