package dev.mullion.engine.language.parse;

import static dev.mullion.engine.language.parse.Tokens.words;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.BracketLevel.Clause;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/**
 * Writes SQL as tokens for Calcite's grammar. It takes symbols and brackets itself, and hands each word to {@link
 * Keywords} or, if that leaves it, to {@link OperandTranslation}.
 */
final class SqlTranslation {
    private static final Set<String> OPERATORS = words("+ - * / % || = <> != < <= > >=");

    private static final Set<String> MATCHES = words("~ ~* !~ !~*");
    private static final Set<String> OTHER_OPERATORS = words("@> <@ && >>= >> <<= << ?? ?| ?& ??| ??& #- & | #");
    private static final Set<String> CLOSING = words(") ]");
    private static final Set<String> INFIX_WORDS = words("AND OR NOT IN IS LIKE ILIKE BETWEEN ESCAPE");

    private final Tokens out = new Tokens();
    private final boolean algebra;
    private final OperandTranslation operands;
    private final ClauseTranslation clauses = new ClauseTranslation(out);
    private final Keywords keywords;
    private final FromTranslation tables;
    private final SuffixTranslation suffixes;

    private SqlTranslation(boolean algebra) {
        this.algebra = algebra;
        this.operands = new OperandTranslation(this, out, algebra);
        this.keywords = new Keywords(out, operands, clauses, algebra);
        this.tables = new FromTranslation(this, operands, out);
        this.suffixes = new SuffixTranslation(operands, out);
    }

    /** Parses all that is left as a query. */
    static SqlNode query(LexemeCursor in) {
        int firstParameter = in.parametersPassed();
        SqlTranslation translation = new SqlTranslation(false);
        translation.sequence(in, Clause.NONE);
        translation.out.end(in.peek());
        return Grammar.query(translation.out, firstParameter);
    }

    /** Parses the longest expression of the algebra that comes next. */
    static SqlNode expression(LexemeCursor in) {
        int firstParameter = in.parametersPassed();
        SqlTranslation translation = new SqlTranslation(true);
        BracketLevel level = new BracketLevel(Clause.OTHER, false, 0, in.peek());
        while (!in.atEnd() && (!translation.out.afterOperand() || !level.cases.isEmpty() || continues(in))) {
            translation.step(in, level);
        }
        translation.out.end(in.peek());
        return Grammar.expression(translation.out, firstParameter);
    }

    private static boolean continues(LexemeCursor in) {
        return in.atOneOf(OPERATORS)
                || in.atOneOf(INFIX_WORDS)
                || in.atOneOf(MATCHES)
                || in.atOneOf(OTHER_OPERATORS)
                || (in.at(".") && CLOSING.contains(in.previous().key()))
                || in.at("SIMILAR", "TO")
                || in.at("::")
                || in.at("^")
                || in.at("->>")
                || in.at("#>")
                || in.at("#>>")
                || in.at("[")
                || in.at("OVER")
                || in.at("AT", "TIME", "ZONE")
                || in.at("FILTER", "(", "WHERE")
                || in.at("WITHIN", "GROUP")
                || CallTranslation.atNullTreatment(in);
    }

    /** Translates all that is left, starting in the given clause. */
    void sequence(LexemeCursor in, Clause clause) {
        sequence(in, new BracketLevel(clause, false, out.size(), in.peek()));
    }

    private void sequence(LexemeCursor in, BracketLevel level) {
        while (!in.atEnd()) {
            step(in, level);
        }
        if (!level.cases.isEmpty()) {
            throw in.peek().insteadOf("END to close the CASE");
        }
        clauses.endItem(in, level);
    }

    private void step(LexemeCursor in, BracketLevel level) {
        MissingSyntax.check(in);
        if ((level.clause == Clause.FROM && tables.translate(in, level)) || suffixes.translate(in, level)) {
            return;
        }
        Lexeme next = in.peek();
        boolean alias = out.lastKeyword().equals("AS") && level.clause != Clause.WITH && !next.is("FROM");
        if (next.type() == Lexeme.Type.SYMBOL) {
            symbol(in, level);
        } else if (next.type() != Lexeme.Type.WORD || in.peek(1).is(".") || alias || !keywords.translate(in, level)) {
            // At the top of an algebra expression a space before a parenthesis starts the operator's input.
            operands.operand(in, algebra && level.start == 0);
        }
    }

    private void symbol(LexemeCursor in, BracketLevel level) {
        Lexeme symbol = in.peek();
        if (in.atOneOf(OPERATORS)) {
            level.chain.add(symbol, out);
            out.add(in.next(), symbol.is("!=") ? "<>" : symbol.key());
        } else if (in.atOneOf(MATCHES) && out.afterOperand()) {
            level.chain.add(symbol, out);
            operands.match(in.next());
        } else if (symbol.is(",")) {
            clauses.comma(in, level);
        } else if (symbol.is("(")) {
            parentheses(in, level);
        } else if (in.at("{", "LIMIT") && out.afterOperand()) {
            clauses.endItem(in, level);
            level.clause = Clause.OTHER;
            new RowCounts(in.enter(), out).escaped();
        } else if (symbol.is("[")) {
            level.chain.add(symbol, out);
            operands.brackets(in);
        } else if (in.atOneOf(OTHER_OPERATORS) && out.afterOperand()) {
            level.chain.add(symbol, out);
            operands.infix(in.next());
        } else if (out.afterOperand()
                && (symbol.is("::")
                        || (symbol.is(".") && CLOSING.contains(out.lastKeyword()))
                        || symbol.is("^")
                        || symbol.is("->>")
                        || symbol.is("#>")
                        || symbol.is("#>>")
                        || (symbol.is("->") && !algebra))) {
            level.chain.add(symbol, out);
            operands.postfix(in);
        } else if (symbol.is("~")) {
            throw symbol.error(ErrorCode.UNSUPPORTED, "the prefix operator ~ is not supported; use BITWISE_NOT");
        } else {
            operands.operand(in, false);
        }
    }

    private void parentheses(LexemeCursor in, BracketLevel level) {
        String before = out.lastKeyword();
        boolean window = before.equals("OVER") || (before.equals("AS") && level.clause == Clause.WINDOW);
        boolean inherits = level.tableStart == out.size() || level.clause == Clause.GROUP;
        // The grammar takes no bare subquery as the offset of a frame.
        boolean offset = level.window
                && in.peek(1).is("SELECT")
                && Set.of("ROWS", "RANGE", "GROUPS", "BETWEEN", "AND").contains(before);
        if (offset) {
            out.add(in.peek(), "CASE", "WHEN", "TRUE", "THEN");
        }
        out.add(in.peek(), "(");
        LexemeCursor inside = in.enter();
        if (level.clause == Clause.WITH && before.equals("AS") && inside.atOneOf(Keywords.WRITES)) {
            throw Script.readOnly(inside.peek());
        }
        BracketLevel inner = new BracketLevel(inherits ? level.clause : Clause.NONE, window, out.size(), inside.peek());
        sequence(inside, inner);
        if (inner.groupsFrame) {
            out.add(inside.peek(), "DISALLOW", "PARTIAL");
        }
        out.add(inside.peek(), ")");
        if (offset) {
            out.add(inside.peek(), "END");
        }
    }
}
