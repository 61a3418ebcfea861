package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.parse.Algebra.JoinKind;
import dev.mullion.engine.language.parse.Algebra.SetKind;
import dev.mullion.engine.language.parse.Algebra.Word;
import dev.mullion.engine.value.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/** Parses the algebra by recursive descent. */
final class AlgebraParser {
    private static final Map<String, String> SYMBOLS =
            Tokens.pairs("σ=SELECT π=PROJECT ρ=RENAME τ=SORT λ=LIMIT γ=GROUP δ=DISTINCT μ=UNNEST µ=UNNEST");
    private static final Set<String> OPERATORS = Tokens.words(
            "SELECT PROJECT RENAME SORT LIMIT GROUP DISTINCT UNNEST TOP WINDOW ROLLING DOWNSAMPLE SUMMARY");

    private static final Set<String> GENERATORS = Tokens.words("SERIES NATURALS");
    private static final Set<String> AFTER_RELATION =
            Tokens.words(". ) } ; ⋈ × ∪ ⊎ ∩ − JOIN ON UNION INTERSECT EXCEPT");
    private static final Set<String> JOIN_KINDS = Tokens.words("INNER LEFT RIGHT FULL SEMI ANTI");
    private static final Set<String> ARROWS = Tokens.words("-> →");

    private final LexemeCursor in;
    private final AlgebraParts parts;
    private final String tableName;
    private int operations;

    private AlgebraParser(LexemeCursor in, String tableName) {
        this.in = in;
        this.parts = new AlgebraParts(in);
        this.tableName = tableName;
    }

    /**
     * Parses all that is left as a relation.
     *
     * @param tableName the name that an inline table takes; empty for none
     */
    static Algebra whole(LexemeCursor in, String tableName) {
        Algebra relation = new AlgebraParser(in, tableName).union();
        in.expectEnd("a join, a set operator or the end of the relation");
        return relation;
    }

    static boolean isOperator(Lexeme word) {
        return OPERATORS.contains(keyword(word));
    }

    /** Reads a name, unquoted or in backticks. */
    static Word word(LexemeCursor in, String expected) {
        return new AlgebraParts(in).word(expected);
    }

    private static String keyword(Lexeme word) {
        return SYMBOLS.getOrDefault(word.key(), word.key());
    }

    private Algebra union() {
        Algebra left = intersection();
        while (true) {
            Position position = in.peek().position();
            SetKind kind;
            if (in.accept("⊎") || in.accept("UNION", "ALL")) {
                kind = SetKind.UNION_ALL;
            } else if (in.accept("∪") || in.accept("UNION")) {
                kind = SetKind.UNION;
            } else if (in.accept("−") || in.accept("EXCEPT")) {
                kind = SetKind.EXCEPT;
            } else {
                return left;
            }
            left = new Algebra.SetOperation(counted(position), kind, left, intersection());
        }
    }

    private Algebra intersection() {
        Algebra left = joins();
        while (in.accept("∩") || in.accept("INTERSECT")) {
            left = new Algebra.SetOperation(counted(in.previous().position()), SetKind.INTERSECT, left, joins());
        }
        return left;
    }

    private Algebra joins() {
        Algebra left = primary();
        while (true) {
            Position position = in.peek().position();
            if (in.accept("×") || in.accept("CROSS", "JOIN") || in.accept("CROSS")) {
                left = new Algebra.Join(counted(position), JoinKind.CROSS, left, primary(), Optional.empty());
            } else if (in.at("⋈") || in.at("JOIN") || in.atOneOf(JOIN_KINDS)) {
                left = join(counted(position), left);
            } else {
                return left;
            }
        }
    }

    private Algebra join(Position position, Algebra left) {
        boolean named = in.atOneOf(JOIN_KINDS);
        JoinKind kind = named ? JoinKind.valueOf(in.next().key()) : JoinKind.INNER;
        if (kind == JoinKind.LEFT || kind == JoinKind.RIGHT || kind == JoinKind.FULL) {
            in.accept("OUTER");
        }
        if (!in.accept("⋈")) {
            in.expect("JOIN", "JOIN");
        }
        Algebra right = primary();
        if (!named && !in.at("ON")) {
            return new Algebra.Join(position, kind, left, right, Optional.empty());
        }
        in.expect("ON", "ON and the condition of the " + kind + " JOIN");
        return new Algebra.Join(position, kind, left, right, Optional.of(SqlTranslation.expression(in)));
    }

    private Position counted(Position operator) {
        ParserLimits.RELATIONS.check(++operations, operator);
        return operator;
    }

    private Algebra primary() {
        Lexeme first = in.peek();
        if (in.at("QUERY", "{")) {
            in.next();
        }
        if (in.at("(") || in.at("{")) {
            return whole(in.enter(), tableName);
        }
        if (first.type() == Lexeme.Type.TABLE) {
            return InlineTable.parse(in.next(), tableName);
        }
        if (in.at("[")) {
            throw in.peek(1).insteadOf("the header of an inline table, as in | a | b |");
        }
        if (in.atOneOf(GENERATORS) && in.peek(1).is("(")) {
            LexemeCursor start = in.copy();
            in.next();
            in.next();
            LexemeCursor call = in.since(start);
            Algebra generator = new Algebra.Generator(first.position(), SqlTranslation.expression(call));
            call.expectEnd("'(' touching the generator's name");
            return generator;
        }
        Lexeme second = in.peek(1);
        boolean alone = second.type() == Lexeme.Type.END
                || AFTER_RELATION.contains(second.key())
                || (in.peek(2).is("JOIN") && JOIN_KINDS.contains(second.key()));
        if (isOperator(first) && !alone) {
            return operator(in.next());
        }
        List<Name> path = new ArrayList<>(List.of(parts.word("a relation").name()));
        while (in.accept(".")) {
            path.add(
                    in.atOneOf(AlgebraParts.RESERVED)
                            ? new Name(in.next().text(), false)
                            : parts.word("a name").name());
        }
        return new Algebra.Reference(first.position(), List.copyOf(path));
    }

    private Algebra operator(Lexeme word) {
        Position position = word.position();
        AlgebraWindows windows = new AlgebraWindows(in, this::input);
        return switch (keyword(word)) {
            case "SELECT" -> new Algebra.Filter(position, SqlTranslation.expression(in), input());
            case "PROJECT" -> new Algebra.Project(position, parts.list(parts::namedItem), input());
            case "RENAME" -> rename(position);
            case "SORT" -> new Algebra.Sort(position, parts.list(parts::key), input());
            case "LIMIT" -> limit(position);
            case "GROUP" -> new Algebra.Group(position, parts.list(parts::namedItem), input());
            case "DISTINCT" -> new Algebra.Distinct(position, input());
            case "UNNEST" -> unnest(position);
            case "TOP" -> new Algebra.Top(position, parts.count(), parts.list(parts::key), parts.per(), input());
            case "WINDOW" -> windows.window(position);
            case "ROLLING" -> windows.rolling(position);
            case "SUMMARY" -> windows.summary(position);
            case "DOWNSAMPLE" -> windows.downsample(position);
            default -> throw new IllegalArgumentException("not an operator: " + word.key());
        };
    }

    private Algebra input() {
        if (in.at("(")) {
            return whole(in.enter(), "");
        }
        boolean tookInput = in.previous().is(")") && (in.atEnd() || in.atOneOf(AFTER_RELATION));
        throw in.peek()
                .insteadOf("the operator's input in parentheses"
                        + (tookInput
                                ? " (a parenthesis that touches a name makes a call, so put a space before the input)"
                                : ""));
    }

    private Algebra rename(Position position) {
        Optional<Name> relation =
                in.at("(") ? Optional.empty() : Optional.of(parts.word("a name").name());
        List<Algebra.Renaming> columns = List.of();
        if (in.at("(") && (ARROWS.contains(in.peek(2).key()) || hasSecondParentheses())) {
            AlgebraParser inside = new AlgebraParser(in.enter(), "");
            columns = inside.parts.list(inside::renaming);
            inside.in.expectEnd("a comma or ')'");
        } else if (relation.isEmpty()) {
            throw in.peek().insteadOf("a new name for the relation, or (old -> new, ...)");
        }
        return new Algebra.Rename(position, relation, columns, input());
    }

    private boolean hasSecondParentheses() {
        LexemeCursor ahead = in.copy();
        ahead.next();
        return ahead.at("(");
    }

    private Algebra.Renaming renaming() {
        Word from = parts.word("a column");
        if (!in.accept("→")) {
            in.expect("->", "-> and the column's new name");
        }
        return new Algebra.Renaming(from, parts.word("a name"));
    }

    private Algebra limit(Position position) {
        SqlNode first = parts.count();
        if (in.accept(",")) {
            return new Algebra.Limit(position, Optional.of(first), parts.count(), input());
        }
        return new Algebra.Limit(position, Optional.empty(), first, input());
    }

    private Algebra unnest(Position position) {
        List<Word> path = new ArrayList<>(List.of(parts.word("a column")));
        while (in.accept(".")) {
            path.add(parts.word("a field"));
        }
        Optional<Word> ordinality =
                in.accept("WITH", "ORDINALITY") ? Optional.of(parts.word("a name")) : Optional.empty();
        return new Algebra.Unnest(position, path, ordinality, input());
    }
}
