package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A place in a statement, or in one pair of its brackets, past which it does not read. */
final class LexemeCursor {
    private static final Map<String, String> BRACKETS = Map.of("(", ")", "[", "]", "{", "}");

    private final String script;
    private final List<Lexeme> lexemes;

    /** For an opening bracket, the index of its partner; for any other lexeme, its own. */
    private final int[] partners;

    private final int[] parametersBefore;
    private final int end;
    private int index;

    private LexemeCursor(
            String script, List<Lexeme> lexemes, int[] partners, int[] parametersBefore, int index, int end) {
        this.script = script;
        this.lexemes = lexemes;
        this.partners = partners;
        this.parametersBefore = parametersBefore;
        this.index = index;
        this.end = end;
    }

    /** The start of a statement, whose brackets must match. */
    static LexemeCursor of(String script, List<Lexeme> written) {
        List<Lexeme> lexemes = QuestionMarks.toldApart(written);
        int end = lexemes.size() - 1;
        int[] partners = IntStream.rangeClosed(0, end).toArray();
        int[] parametersBefore = new int[end + 1];
        Deque<Integer> open = new ArrayDeque<>();
        for (int index = 0; index < end; index++) {
            Lexeme lexeme = lexemes.get(index);
            parametersBefore[index + 1] = parametersBefore[index] + (lexeme.is("?") ? 1 : 0);
            if (BRACKETS.containsKey(lexeme.key())) {
                open.push(index);
                ParserLimits.NESTING.check(open.size(), lexeme.position());
            } else if (BRACKETS.containsValue(lexeme.key())) {
                if (open.isEmpty()) {
                    throw lexeme.error(ErrorCode.SYNTAX, "found '" + lexeme.text() + "', which closes nothing");
                }
                int opening = open.pop();
                requirePartner(lexemes.get(opening), lexeme);
                partners[opening] = index;
            }
        }
        if (!open.isEmpty()) {
            requirePartner(lexemes.get(open.pop()), lexemes.get(end));
        }
        return new LexemeCursor(script, lexemes, partners, parametersBefore, 0, end);
    }

    private static void requirePartner(Lexeme opening, Lexeme closing) {
        String partner = BRACKETS.getOrDefault(opening.key(), "");
        if (!closing.is(partner)) {
            throw closing.insteadOf("'" + partner + "' to close the '" + opening.text() + "' at " + opening.position());
        }
    }

    boolean atEnd() {
        return index >= end;
    }

    /** The next lexeme; at the end, the bracket or semicolon that ends this part. */
    Lexeme peek() {
        return peek(0);
    }

    Lexeme peek(int ahead) {
        return lexemes.get(Math.min(index + ahead, end));
    }

    Lexeme previous() {
        return lexemes.get(Math.max(0, index - 1));
    }

    /** Whether these words or symbols come next. */
    boolean at(String... keys) {
        for (int ahead = 0; ahead < keys.length; ahead++) {
            if (index + ahead >= end || !peek(ahead).is(keys[ahead])) {
                return false;
            }
        }
        return true;
    }

    boolean atOneOf(Set<String> keys) {
        return !atEnd() && keys.contains(peek().key());
    }

    /** Passes these words or symbols if they come next. */
    boolean accept(String... keys) {
        boolean found = at(keys);
        index += found ? keys.length : 0;
        return found;
    }

    void expect(String key, String expected) {
        if (!accept(key)) {
            throw peek().insteadOf(expected);
        }
    }

    /** Passes the text in single quotes that must come next, and gives it without them. */
    String quoted(String expected) {
        Lexeme value = next();
        if (value.type() != Lexeme.Type.TEXT) {
            throw value.insteadOf(expected + " in single quotes");
        }
        return value.text();
    }

    void expectEnd(String expected) {
        if (!atEnd()) {
            throw peek().insteadOf(expected);
        }
    }

    /** Passes one lexeme, or a whole pair of brackets, and gives the first lexeme passed. */
    Lexeme next() {
        Lexeme next = peek();
        index = atEnd() ? end : partners[index] + 1;
        return next;
    }

    /** Passes the pair of brackets that comes next, and gives a cursor inside them. */
    LexemeCursor enter() {
        int opening = index;
        next();
        return part(opening + 1, partners[opening]);
    }

    /** Passes everything before the first of these keys that is outside brackets, and gives a cursor over it. */
    LexemeCursor until(String... keys) {
        List<String> stops = List.of(keys);
        int start = index;
        while (!atEnd() && !stops.contains(peek().key())) {
            next();
        }
        return part(start, index);
    }

    LexemeCursor copy() {
        return part(index, end);
    }

    /** A cursor over what was passed since the other stood where it does. */
    LexemeCursor since(LexemeCursor earlier) {
        return part(earlier.index, index);
    }

    /** The script from that lexeme through the last one passed. */
    String textSince(Lexeme first) {
        return script.substring(
                first.start(), Math.max(first.start(), previous().end()));
    }

    /** What is left, as written. */
    String text() {
        return atEnd()
                ? ""
                : script.substring(peek().start(), lexemes.get(end - 1).end());
    }

    /** How many {@code ?} the statement has before this place. */
    int parametersPassed() {
        return parametersBefore[index];
    }

    int parametersLeft() {
        return parametersBefore[end] - parametersBefore[index];
    }

    private LexemeCursor part(int from, int to) {
        return new LexemeCursor(script, lexemes, partners, parametersBefore, from, to);
    }
}
