package dev.mullion.engine.language.parse;

import static dev.mullion.engine.language.parse.Tokens.words;

import dev.mullion.engine.language.parse.BracketLevel.Clause;
import java.util.Set;

/** Writes what Calcite's grammar needs at the edges of a clause and of the items in its list. */
record ClauseTranslation(Tokens out) {
    private static final Set<String> AFTER_SELECT_LIST = words("WHERE GROUP HAVING WINDOW QUALIFY");

    private static final Set<String> AFTER_LIST = words("FROM WHERE HAVING UNION INTERSECT EXCEPT");

    /** Writes the keyword that comes next, which starts a clause. */
    void start(LexemeCursor in, BracketLevel level, Clause clause) {
        endItem(in, level);
        if (level.clause == Clause.SELECT
                && in.atOneOf(AFTER_SELECT_LIST)
                && !out.lastKeyword().equals("*")) {
            // Calcite's grammar has these clauses only after a FROM.
            Lexeme at = in.peek();
            out.add(at, "FROM", "(", "VALUES", "TRUE", ")");
        }
        level.clause = clause;
        level.chain = new OperatorChain();
        Lexeme word = in.next();
        out.add(word, word.key());
        level.tableStart = clause == Clause.FROM ? out.size() : -1;
    }

    /** Writes the comma that comes next, unless it is the last thing in its list. */
    void comma(LexemeCursor in, BracketLevel level) {
        endItem(in, level);
        Lexeme comma = in.next();
        boolean trailing = in.atEnd()
                || in.atOneOf(AFTER_LIST)
                || in.at("GROUP", "BY")
                || in.at("ORDER", "BY")
                || (in.at("LIMIT") && in.peek(1).isWholeNumber())
                || (level.clause == Clause.WITH && in.at("SELECT"));
        if (!trailing || !out.afterOperand() || level.clause == Clause.ARGUMENTS) {
            out.add(comma, ",");
            startItem(in, level);
        }
    }

    void startItem(LexemeCursor in, BracketLevel level) {
        level.itemStart = out.size();
        level.tableStart = level.clause == Clause.FROM ? out.size() : -1;
        level.itemLexeme = in.peek();
        level.chain = new OperatorChain();
    }

    void endItem(LexemeCursor in, BracketLevel level) {
        if (!level.cases.isEmpty() && !in.at(",")) {
            throw in.peek().insteadOf(out.afterOperand() ? "END to close the CASE" : "an expression");
        }
        if (level.clause == Clause.SELECT && level.cases.isEmpty() && out.needsLabel(level.itemStart)) {
            out.add(in.peek(), "AS");
            out.quotedName(level.itemLexeme, in.textSince(level.itemLexeme));
        }
        if (level.clause == Clause.PARTITION && level.cases.isEmpty()) {
            out.admitSubqueries(level.itemStart, in.peek());
        }
    }
}
