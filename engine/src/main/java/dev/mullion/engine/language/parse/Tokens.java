package dev.mullion.engine.language.parse;

import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.APPROX_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.BINARY_STRING_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DECIMAL_NUMERIC_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.DOT;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.EOF;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.LPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_IDENTIFIER;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.QUOTED_STRING;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.RPAREN;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.STAR;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.UNSIGNED_INTEGER_LITERAL;
import static org.apache.calcite.sql.parser.impl.SqlParserImplConstants.tokenImage;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.parser.impl.Token;

/** The tokens written for Calcite's grammar so far. Each stands at a lexeme, which errors point at. */
final class Tokens {
    private static final Map<String, Integer> KINDS = IntStream.range(0, tokenImage.length)
            .filter(kind -> tokenImage[kind].startsWith("\""))
            .boxed()
            .collect(Collectors.toUnmodifiableMap(
                    kind -> tokenImage[kind].substring(1, tokenImage[kind].length() - 1),
                    kind -> kind,
                    (first, later) -> first));

    private static final Set<String> ENDS_OPERAND =
            words(") ] ? NULL TRUE FALSE UNKNOWN END ASC DESC NULLS FIRST LAST ORDINALITY ONLY");
    private static final Set<String> BEFORE_OPERAND = words(
            "+ - * / % || = <> < <= > >= , AND OR NOT BETWEEN LIKE ILIKE RLIKE ESCAPE SELECT FROM WHERE HAVING QUALIFY BY ON JOIN"
                    + " WHEN THEN ELSE AS LIMIT OFFSET UNION INTERSECT EXCEPT IN OVER USING VALUES");
    private static final Set<String> NEVER_OPERAND = words(
            "/ % || = <> < <= > >= , ) ] AND OR IS FROM WHERE GROUP HAVING ORDER ON JOIN WHEN THEN ELSE AS UNION INTERSECT"
                    + " EXCEPT USING");

    /** A token of Calcite's with the lexeme that it stands at. */
    static final class Placed extends Token {
        private final Lexeme lexeme;
        private final String keyword;
        private final boolean endsOperand;

        private Placed(int kind, String image, Lexeme lexeme, String keyword, boolean endsOperand) {
            this.kind = kind;
            this.image = image;
            this.beginLine = lexeme.position().line();
            this.beginColumn = lexeme.position().column();
            this.endLine = beginLine;
            this.endColumn = beginColumn;
            this.lexeme = lexeme;
            this.keyword = keyword;
            this.endsOperand = endsOperand;
        }

        Lexeme lexeme() {
            return lexeme;
        }

        /** What may follow this token, in a few words. */
        String expectedNext() {
            return switch (keyword) {
                case "FROM", "JOIN" -> "a table or a subquery";
                case "AS", "WITH", "WINDOW", "." -> "a name";
                case "LIMIT", "OFFSET", "NEXT" -> "a number or ?";
                case "UNION", "INTERSECT", "EXCEPT" -> "a query";
                case "IN", "USING" -> "a list in parentheses";
                case "OVER" -> "a window in parentheses, or its name";
                case "IS" -> "NULL, TRUE, FALSE or DISTINCT FROM";
                case "LEFT", "RIGHT", "FULL", "INNER", "OUTER", "CROSS", "NATURAL" -> "JOIN";
                case "UNBOUNDED" -> "PRECEDING or FOLLOWING";
                case "CURRENT" -> "ROW";
                case "PRECEDING", "FOLLOWING", "ROW" -> "the rest of the frame, or its end";
                case "EXCLUDE" -> "CURRENT ROW, GROUP, TIES or NO OTHERS";
                case "," -> "another item after the comma";
                default -> endsOperand ? "an operator, a comma or the next clause" : "an expression";
            };
        }
    }

    /** Makes the call that a marker's name and its arguments stand for. */
    interface Call {
        SqlCall of(SqlParserPos position, List<SqlNode> arguments);
    }

    private final List<Placed> tokens = new ArrayList<>();
    private final Map<String, Call> calls = new HashMap<>();

    static Set<String> words(String spaced) {
        return ImmutableSet.copyOf(spaced.split(" ", -1));
    }

    /** From words that each have an equals sign between a key and its value. */
    static Map<String, String> pairs(String spaced) {
        return Splitter.on(' ').withKeyValueSeparator('=').split(spaced);
    }

    List<Placed> all() {
        return tokens;
    }

    Optional<Call> call(String name) {
        return Optional.ofNullable(calls.get(name));
    }

    int size() {
        return tokens.size();
    }

    /** Whether the last token ends an operand, so that a word now is an operator, a clause or an alias. */
    boolean afterOperand() {
        return !tokens.isEmpty() && last().endsOperand;
    }

    /** The keyword or symbol last written; empty after anything else. */
    String lastKeyword() {
        return tokens.isEmpty() ? "" : last().keyword;
    }

    /** Writes keywords and symbols. */
    void add(Lexeme at, String... keywords) {
        for (String keyword : keywords) {
            // The grammar looks two tokens ahead, so it would blame the operator instead of what follows it.
            if (NEVER_OPERAND.contains(keyword)) {
                requireNoOperandDue(at);
            }
            boolean endsOperand = keyword.equals("*") ? !afterOperand() : ENDS_OPERAND.contains(keyword);
            tokens.add(new Placed(Objects.requireNonNull(KINDS.get(keyword)), keyword, at, keyword, endsOperand));
        }
    }

    /** Writes a keyword that completes a clause, though elsewhere it does not. */
    void addLast(Lexeme at, String keyword) {
        tokens.add(new Placed(Objects.requireNonNull(KINDS.get(keyword)), keyword, at, keyword, true));
    }

    void name(Lexeme at, String name) {
        operand(IDENTIFIER, name, at);
    }

    void quotedName(Lexeme at, String name) {
        operand(QUOTED_IDENTIFIER, '"' + name.replace("\"", "\"\"") + '"', at);
    }

    void text(Lexeme at, String text) {
        operand(QUOTED_STRING, "'" + text.replace("'", "''") + "'", at);
    }

    void binary(Lexeme binary) {
        operand(BINARY_STRING_LITERAL, "X'" + binary.text() + "'", binary);
    }

    void number(Lexeme at, String digits) {
        boolean exponent = digits.contains("e") || digits.contains("E");
        int exact = digits.contains(".") ? DECIMAL_NUMERIC_LITERAL : UNSIGNED_INTEGER_LITERAL;
        operand(exponent ? APPROX_NUMERIC_LITERAL : exact, digits, at);
    }

    /** Opens a call that the grammar will have made this way; the caller writes its arguments and closes it. */
    void open(Lexeme at, Call call) {
        // No unquoted name of a user's starts with a space.
        String name = " " + calls.size();
        calls.put(name, call);
        name(at, name);
        add(at, "(");
    }

    void open(Lexeme at, ExtensionMarker marker) {
        open(at, (position, arguments) -> marker.createCall(position, arguments));
    }

    /** Puts everything from that token on in parentheses. */
    void enclose(int start, Lexeme after) {
        insert(start, at -> add(at, "("));
        add(after, ")");
    }

    /** Has the writer's tokens stand before that one. It is given the lexeme there. */
    void insert(int start, Consumer<Lexeme> writer) {
        List<Placed> rest = List.copyOf(tokens.subList(start, tokens.size()));
        tokens.subList(start, tokens.size()).clear();
        writer.accept(rest.get(0).lexeme);
        tokens.addAll(rest);
    }

    /** Writes the call of a marker, whose operands the writer gives. */
    void marked(Lexeme at, Function<List<SqlNode>, Extension> reading, Runnable operands) {
        open(at, new ExtensionMarker.Prefix("the clause at " + at.position(), reading));
        operands.run();
        add(at, ")");
    }

    /**
     * If what was written from that token on holds a subquery, makes it the argument of a call that stands for that
     * argument, since the grammar takes subqueries there and not in PARTITION BY.
     */
    void admitSubqueries(int start, Lexeme after) {
        List<Placed> item = List.copyOf(tokens.subList(start, tokens.size()));
        if (item.stream().noneMatch(token -> token.keyword.equals("SELECT") || token.keyword.equals("VALUES"))) {
            return;
        }
        insert(start, at -> open(at, (position, arguments) -> (SqlCall) arguments.get(0)));
        add(after, ")");
    }

    void end(Lexeme at) {
        requireNoOperandDue(at);
        tokens.add(new Placed(EOF, "", at, "", false));
    }

    /** Whether the select item written from this token on has no alias, and is not a column or a star either. */
    boolean needsLabel(int start) {
        List<Placed> item = tokens.subList(start, tokens.size());
        if (item.isEmpty() || !afterOperand()) {
            return false;
        }
        Placed before = item.get(Math.max(0, item.size() - 2));
        if (isName(last()) && (before.endsOperand || before.keyword.equals("AS"))) {
            return false;
        }
        while (item.size() > 2 && item.get(0).kind == LPAREN && item.get(item.size() - 1).kind == RPAREN) {
            item = item.subList(1, item.size() - 1);
        }
        boolean path = item.stream()
                .allMatch(token -> isName(token) || token.kind == DOT || (token.kind == STAR && token.endsOperand));
        return !path;
    }

    private static boolean isName(Placed token) {
        return token.kind == IDENTIFIER || token.kind == QUOTED_IDENTIFIER;
    }

    private void requireNoOperandDue(Lexeme found) {
        if (!afterOperand() && BEFORE_OPERAND.contains(lastKeyword())) {
            throw found.insteadOf(last().expectedNext());
        }
    }

    private void operand(int kind, String image, Lexeme at) {
        tokens.add(new Placed(kind, image, at, "", true));
    }

    private Placed last() {
        return tokens.get(tokens.size() - 1);
    }
}
