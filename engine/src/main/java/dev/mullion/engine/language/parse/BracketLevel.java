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

    BracketLevel(Clause clause, boolean window, int start, Lexeme first) {
        this.clause = clause;
        this.window = window;
        this.start = start;
        this.itemLexeme = first;
    }
}
