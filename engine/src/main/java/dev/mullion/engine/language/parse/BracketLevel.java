package dev.mullion.engine.language.parse;

import java.util.ArrayDeque;
import java.util.Deque;

/** What {@link SqlTranslation} knows inside one pair of brackets. */
final class BracketLevel {
    /** The clauses in which some word means something of its own. */
    enum Clause {
        NONE,
        WITH,
        SELECT,
        FROM,
        GROUP,
        WINDOW,
        PARTITION,
        ORDER,
        FRAME,
        ARGUMENTS,
        OTHER
    }

    /** Whether the brackets hold a window's specification. */
    final boolean window;

    /** How many tokens were written before this level's first. */
    final int start;

    Clause clause;
    boolean groupsFrame;
    OperatorChain chain = new OperatorChain();

    /** For each open CASE, the chain that it stands in. */
    final Deque<OperatorChain> cases = new ArrayDeque<>();

    int relations;

    /** The first token and the first lexeme of the select item or partition key being read. */
    int itemStart;

    Lexeme itemLexeme;

    /** The first token of the table being read in FROM, and of the keys of ORDER BY; negative if there is none. */
    int tableStart;

    int orderStart = -1;

    final FromTranslation.Joins joins = new FromTranslation.Joins();

    BracketLevel(Clause clause, boolean window, int start, Lexeme first) {
        this.clause = clause;
        this.window = window;
        this.start = start;
        this.tableStart = clause == Clause.FROM ? start : -1;
        this.itemLexeme = first;
    }
}
