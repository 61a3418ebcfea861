package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A statement's text with its plain numbers and quoted texts taken out. Finding it costs only the lexing.
 *
 * @param pieces the text around the literals, and for each literal the name of its kind
 */
public record QueryShape(List<String> pieces, List<Literal> literals) {
    /** Numbers of other forms, and texts that the grammar might refuse, stay in the pieces. */
    private static final Pattern PLAIN_NUMBER = Pattern.compile("[0-9]{1,18}+(?:\\.[0-9]{1,18}+)?");

    /** A number with its digits, or a text without its quotes. */
    public record Literal(boolean number, String text, Position position) {}

    /** Empty unless the script is exactly one statement. Fails as {@link Script#parse} would on a bad lexeme. */
    public static Optional<QueryShape> of(String script) {
        List<Lexeme> lexemes = new Lexer(script).statement();
        if (lexemes.size() == 1
                || !script.substring(lexemes.get(lexemes.size() - 1).end())
                        .chars()
                        .allMatch(QueryShape::isSpace)) {
            return Optional.empty();
        }
        List<String> pieces = new ArrayList<>();
        List<Literal> literals = new ArrayList<>();
        int from = lexemes.get(0).start();
        for (Lexeme lexeme : lexemes) {
            if (isLiteral(lexeme)) {
                pieces.add(script.substring(from, lexeme.start()));
                pieces.add(lexeme.type().name());
                literals.add(new Literal(lexeme.type() == Lexeme.Type.NUMBER, lexeme.text(), lexeme.position()));
                from = lexeme.end();
            }
        }
        pieces.add(script.substring(from, lexemes.get(lexemes.size() - 2).end()));
        return Optional.of(new QueryShape(pieces, literals));
    }

    private static boolean isSpace(int character) {
        return character == ' ' || character == '\n' || character == '\r' || character == '\t';
    }

    private static boolean isLiteral(Lexeme lexeme) {
        return lexeme.type() == Lexeme.Type.NUMBER
                ? PLAIN_NUMBER.matcher(lexeme.text()).matches()
                : lexeme.type() == Lexeme.Type.TEXT
                        && lexeme.text().chars().noneMatch(unit -> Character.isSurrogate((char) unit));
    }
}
