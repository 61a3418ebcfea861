package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.error.Suggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Parses a script: statements of SQL or of the algebra, separated by semicolons. */
public final class Script {
    private static final Set<String> SQL_STARTS = Tokens.words("SELECT WITH VALUES TABLE (");
    private static final Set<String> CHANGES = Tokens.words(
            "INSERT UPDATE DELETE MERGE UPSERT REPLACE TRUNCATE CREATE ALTER DROP GRANT REVOKE COMMENT COPY VACUUM ATTACH DETACH");
    private static final List<String> FIRST_WORDS =
            List.of("SELECT", "WITH", "VALUES", "EXPLAIN", "ROLLING", "WINDOW", "PROJECT", "query");

    private Script() {}

    /** The statements in order, empty ones left out. The first fault in any of them is a {@link MullionException}. */
    public static List<Statement> parse(String script) {
        Lexer lexer = new Lexer(script);
        List<Statement> statements = new ArrayList<>();
        while (lexer.hasMore()) {
            LexemeCursor in = LexemeCursor.of(script, lexer.statement());
            if (in.atEnd()) {
                continue;
            }
            Position position = in.peek().position();
            try {
                statements.add(statement(in));
            } catch (StackOverflowError overflow) {
                throw MullionException.of(overflow).at(position);
            }
        }
        return List.copyOf(statements);
    }

    /**
     * A part of a script.
     *
     * @param offset that of its first character in the script
     */
    public record Excerpt(String text, int offset) {}

    /** The texts of the statements, empty ones left out. Only a fault in a lexeme is found. */
    public static List<Excerpt> split(String script) {
        List<Excerpt> statements = new ArrayList<>();
        for (Lexer lexer = new Lexer(script); lexer.hasMore(); ) {
            List<Lexeme> lexemes = lexer.statement();
            if (lexemes.size() > 1) {
                int start = lexemes.get(0).start();
                statements.add(new Excerpt(
                        script.substring(start, lexemes.get(lexemes.size() - 2).end()), start));
            }
        }
        return statements;
    }

    /** Whether a script that parses is an ordinary query with nothing before it, as its words tell. */
    public static boolean isLoneQuery(String script) {
        Lexer lexer = new Lexer(script);
        Lexeme first = lexer.next();
        boolean starts = SQL_STARTS.contains(first.key()) || first.is("QUERY") || AlgebraParser.isOperator(first);
        return starts && !lexer.next().is(":=") && !ContinuousParser.mayRead(script);
    }

    static MullionException readOnly(Lexeme word) {
        return word.error(
                ErrorCode.READ_ONLY, "Mullion only reads and saves results, so it does not run this " + word.key());
    }

    private static MullionException cannotCreate(LexemeCursor in) {
        Lexeme first = in.next();
        in.accept("OR", "REPLACE");
        String what = in.next().key();
        String name = Tokens.words("MATERIALIZED TEMP TEMPORARY UNIQUE").contains(what)
                ? what + " " + in.peek().key()
                : what;
        return first.error(
                ErrorCode.READ_ONLY,
                Lexeme.shortened("CREATE " + name)
                        + " is not supported; Mullion has CREATE TABLE AS, CREATE VIEW, CREATE ROLLUP and CREATE CONTINUOUS QUERY");
    }

    private static Statement statement(LexemeCursor in) {
        if (in.peek(1).is(":=")) {
            return definition(in);
        }
        if (in.at("SET") || in.at("RESET")) {
            return Assignments.parse(in);
        }
        return Commands.parse(in).orElseGet(() -> in.at("EXPLAIN") ? explain(in) : query(in));
    }

    private static Statement definition(LexemeCursor in) {
        String text = in.text();
        Algebra.Word name = AlgebraParser.word(in, "a name to define");
        in.next();
        if (in.parametersLeft() > 0) {
            throw ErrorCode.INVALID_PARAMETER.error("a definition cannot hold a parameter", name.position());
        }
        return new Statement.Definition(
                text, name.position(), name.name(), algebra(in, name.name().text()));
    }

    private static Statement explain(LexemeCursor in) {
        String text = in.text();
        Position position = in.next().position();
        Set<String> options = new HashSet<>();
        Lexeme first = in.peek(1);
        if (in.at("(") && first.type() == Lexeme.Type.WORD && !SQL_STARTS.contains(first.key()) && !first.is("QUERY")) {
            LexemeCursor inside = in.enter();
            do {
                explainOption(inside, options);
            } while (inside.accept(","));
            inside.expectEnd("a comma or ')'");
        }
        while (in.at("ANALYZE") || in.at("OPTIMIZE")) {
            options.add(in.next().key());
        }
        in.accept("PLAN", "FOR");
        return new Statement.Explain(
                text,
                position,
                query(in),
                options.contains("ANALYZE"),
                options.contains("JSON"),
                options.contains("OPTIMIZE"));
    }

    private static void explainOption(LexemeCursor in, Set<String> options) {
        if (in.accept("FORMAT")) {
            if (!in.at("JSON") && !in.at("TEXT")) {
                throw in.peek().insteadOf("JSON or TEXT");
            }
            options.add(in.next().key());
            return;
        }
        if (!in.at("ANALYZE") && !in.at("OPTIMIZE")) {
            throw in.peek().insteadOf("ANALYZE, OPTIMIZE or FORMAT");
        }
        String option = in.next().key();
        if (in.accept("TRUE") || !in.accept("FALSE")) {
            options.add(option);
        }
    }

    static Statement.Query query(LexemeCursor in) {
        Lexeme first = in.peek();
        String text = in.text();
        int parameters = in.parametersLeft();
        if (in.atOneOf(CHANGES) || (in.at("RENAME", "TABLE") && in.peek(2).type() == Lexeme.Type.WORD)) {
            throw in.at("CREATE") ? cannotCreate(in) : readOnly(first);
        }
        MissingSyntax.checkStatement(in);
        if (in.atOneOf(SQL_STARTS)) {
            return new Statement.Query(text, first.position(), SqlTranslation.query(in), parameters);
        }
        if (!in.accept("QUERY") && !AlgebraParser.isOperator(first)) {
            String advice = first.type() == Lexeme.Type.WORD ? Suggestions.didYouMean(first.text(), FIRST_WORDS) : "";
            MullionException unknown = first.insteadOf(
                    "SELECT, WITH, VALUES, EXPLAIN, SET, query { }, Name := or an operator of the algebra");
            throw first.error(ErrorCode.SYNTAX, unknown.detail() + advice);
        }
        return new Statement.Query(text, first.position(), algebra(in, ""), parameters);
    }

    /** The same node that the grammar makes of {@code query { }} inside SQL. */
    private static SqlNode algebra(LexemeCursor in, String tableName) {
        SqlParserPos position = Syntax.place(in.peek().position());
        int parameters = in.parametersLeft();
        SqlNode marker =
                new ExtensionMarker.Embedded(AlgebraParser.whole(in, tableName), parameters).createCall(position);
        return SqlStdOperatorTable.VALUES.createCall(position, SqlStdOperatorTable.ROW.createCall(position, marker));
    }
}
