package dev.mullion.engine.language.parse;

import static dev.mullion.engine.language.parse.Tokens.words;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.BracketLevel.Clause;
import java.util.Objects;
import java.util.Set;

/**
 * Decides from its place whether a word is a keyword. A word that does not shape the statement where it stands reaches
 * the grammar as a name, whatever Calcite reserves.
 */
final class Keywords {
    /** Keywords wherever they stand, except beside a dot and after AS. */
    static final Set<String> RESERVED = words(
            "SELECT FROM WHERE HAVING UNION INTERSECT EXCEPT JOIN ON USING AS AND OR NOT IN IS LIKE BETWEEN CASE WHEN THEN"
                    + " ELSE NULL TRUE FALSE DISTINCT WITH");

    static final Set<String> WRITES = words("INSERT UPDATE DELETE MERGE UPSERT");

    private static final Set<String> COMPARISONS = words("= <> < <= > >=");
    private static final Set<String> SET_OPERATORS = words("UNION INTERSECT EXCEPT");
    private static final Set<String> POSTFIX_WORDS = words("OVER ISNULL NOTNULL");
    static final Set<String> JOIN_WORDS = words("LEFT RIGHT FULL INNER OUTER CROSS NATURAL");
    private static final Set<String> OTHER_JOINS = words("SEMI ANTI POSITIONAL");
    private static final Set<String> AFTER_GROUPING = words("ORDER LIMIT OFFSET FETCH WINDOW QUALIFY");
    private static final Set<String> PATTERN_TESTS = words("LIKE ILIKE RLIKE");
    private static final Set<String> BEFORE_QUERY = words("UNION INTERSECT EXCEPT ALL DISTINCT");
    private static final Set<String> FRAME_UNITS = words("ROWS RANGE GROUPS");
    private static final Set<String> FRAME_WORDS =
            words("UNBOUNDED PRECEDING FOLLOWING CURRENT ROW EXCLUDE NO OTHERS TIES GROUP");

    private final Tokens out;
    private final OperandTranslation operands;
    private final ClauseTranslation clauses;
    private final boolean algebra;
    private int openCases;

    Keywords(Tokens out, OperandTranslation operands, ClauseTranslation clauses, boolean algebra) {
        this.out = out;
        this.operands = operands;
        this.clauses = clauses;
        this.algebra = algebra;
    }

    /** Translates the word that comes next if it is a keyword here. */
    boolean translate(LexemeCursor in, BracketLevel level) {
        if (level.window && frameWord(in, level)) {
            return true;
        }
        if (pair(in, level)) {
            return true;
        }
        if (in.atOneOf(RESERVED)) {
            reserved(in, level);
            return true;
        }
        return queryStart(in, level) || (out.afterOperand() ? afterOperand(in, level) : beforeOperand(in, level));
    }

    private boolean frameWord(LexemeCursor in, BracketLevel level) {
        if (level.clause == Clause.FRAME) {
            return in.atOneOf(FRAME_WORDS) && copy(in, 1);
        }
        boolean windowName = in.peek(1).is(")")
                || in.peek(2).is("BY")
                || FRAME_UNITS.contains(in.peek(1).key());
        if (in.atOneOf(FRAME_UNITS) && (out.afterOperand() || (out.size() == level.start && !windowName))) {
            clauses.endItem(in, level);
            level.clause = Clause.FRAME;
            level.groupsFrame = in.at("GROUPS");
            String unit = in.at("ROWS") ? "ROWS" : "RANGE";
            out.add(in.next(), unit);
            return true;
        }
        if (!in.at("PARTITION", "BY")) {
            return false;
        }
        copy(in, 2);
        level.clause = Clause.PARTITION;
        clauses.startItem(in, level);
        return true;
    }

    /** Words that are keywords because of the word beside them. */
    private boolean pair(LexemeCursor in, BracketLevel level) {
        if (in.at("GROUP", "BY") || in.at("ORDER", "BY")) {
            clauses.start(in, level, in.at("GROUP") ? Clause.GROUP : Clause.ORDER);
            copy(in, 1);
            if (level.clause == Clause.ORDER) {
                level.orderStart = out.size();
            } else if (in.at("ALL")
                    && OperandTranslation.startsOperand(in.peek(1))
                    && !AFTER_GROUPING.contains(in.peek(1).key())) {
                in.next();
            }
            return true;
        }
        String last = out.lastKeyword();
        if (in.at("IS")) {
            level.chain.add(in.peek(), out);
        }
        if (in.at("IS", "DISTINCT", "FROM") || in.at("IS", "NOT", "UNKNOWN")) {
            return copy(in, 3);
        }
        if (in.at("IS", "NOT", "DISTINCT", "FROM")) {
            return copy(in, 4);
        }
        if (in.at("IS", "UNKNOWN")
                || (in.at("WITH", "ORDINALITY") && level.clause == Clause.FROM && last.equals(")"))) {
            return copy(in, 2);
        }
        if (last.equals("AS") && level.clause == Clause.WITH) {
            return in.accept("MATERIALIZED") || in.accept("NOT", "MATERIALIZED");
        }
        return JOIN_WORDS.contains(last) && in.atOneOf(JOIN_WORDS) && copy(in, 1);
    }

    private void reserved(LexemeCursor in, BracketLevel level) {
        Lexeme word = in.peek();
        switch (word.key()) {
            case "SELECT" -> select(in, level);
            case "FROM" -> clauses.start(in, level, Clause.FROM);
            case "WHERE", "HAVING" -> clauses.start(in, level, Clause.OTHER);
            case "WITH" -> {
                clauses.start(in, level, Clause.WITH);
                if (in.at("RECURSIVE") && !in.peek(1).is("AS") && !in.peek(1).is("(")) {
                    copy(in, 1);
                }
            }
            case "UNION", "INTERSECT", "EXCEPT", "JOIN" -> {
                ParserLimits.RELATIONS.check(++level.relations, word.position());
                clauses.start(in, level, word.is("JOIN") ? Clause.FROM : Clause.NONE);
            }
            case "CASE" -> {
                level.cases.push(level.chain);
                level.chain = new OperatorChain();
                ParserLimits.NESTING.check(++openCases, word.position());
                copy(in, 1);
            }
            case "WHEN", "THEN", "ELSE" -> {
                if (word.is("WHEN")) {
                    // The grammar is quadratic in the branches of a CASE, so each counts as an operator around it.
                    Objects.requireNonNullElse(level.cases.peek(), level.chain).add(word, out);
                }
                level.chain = new OperatorChain();
                copy(in, 1);
            }
            case "IS", "AS", "NULL", "TRUE", "FALSE" -> copy(in, 1);
            default -> {
                level.chain.add(word, out);
                copy(in, 1);
            }
        }
    }

    private void select(LexemeCursor in, BracketLevel level) {
        clauses.start(in, level, Clause.SELECT);
        if (in.at("TOP") && in.peek(1).type() == Lexeme.Type.NUMBER) {
            throw in.peek().error(ErrorCode.UNSUPPORTED, "SELECT TOP is not supported; use LIMIT");
        }
        if (in.at("DISTINCT", "ON", "(")) {
            in.next();
            out.marked(in.next(), Extension.DistinctKeys::new, () -> operands.arguments(in.enter()));
            out.add(in.previous(), ",");
        } else if (in.at("DISTINCT")
                || (in.at("ALL") && (in.peek(1).is("*") || OperandTranslation.startsOperand(in.peek(1))))) {
            copy(in, 1);
        }
        clauses.startItem(in, level);
    }

    private boolean queryStart(LexemeCursor in, BracketLevel level) {
        String last = out.lastKeyword();
        boolean afterWith = level.clause == Clause.WITH && last.equals(")");
        if (afterWith && in.atOneOf(WRITES)) {
            throw Script.readOnly(in.peek());
        }
        if (in.at("QUERY", "{")) {
            operands.embedded(in);
            return true;
        }
        boolean start =
                afterWith || out.size() == level.start || (level.clause == Clause.NONE && BEFORE_QUERY.contains(last));
        Lexeme second = in.peek(1);
        boolean rows = OperandTranslation.startsOperand(second) || second.is("-");
        if (start
                && !(algebra && level.start == 0)
                && rows
                && ((in.at("VALUES") && !level.window) || (in.at("TABLE") && !second.is("(") && !second.is("-")))) {
            clauses.start(in, level, Clause.OTHER);
            return true;
        }
        return false;
    }

    private boolean beforeOperand(LexemeCursor in, BracketLevel level) {
        if (in.at("SIMILAR", "TO") && out.lastKeyword().equals("NOT")) {
            level.chain.add(in.peek(), out);
            return copy(in, 2);
        }
        String last = out.lastKeyword();
        if (in.at("ILIKE") && last.equals("NOT") && OperandTranslation.startsOperand(in.peek(1))) {
            level.chain.add(in.peek(), out);
            return copy(in, 1);
        }
        boolean opens =
                in.peek(1).is("(") || (in.peek(1).is("QUERY") && in.peek(2).is("{"));
        if (opens && PATTERN_TESTS.contains(last) && (in.at("ANY") || in.at("SOME") || in.at("ALL"))) {
            operands.quantified(in);
            return true;
        }
        boolean keyword = switch (in.peek().key()) {
            case "EXISTS" -> opens;
            case "ANY", "SOME" -> opens && COMPARISONS.contains(last);
            case "ALL" ->
                (opens && COMPARISONS.contains(last))
                        || SET_OPERATORS.contains(last)
                        || (last.equals("(") && OperandTranslation.startsOperand(in.peek(1)));

            case "SYMMETRIC", "ASYMMETRIC" ->
                last.equals("BETWEEN") && !in.peek(1).is("AND");
            case "ROW" -> in.peek(1).is("(") && in.peek(1).start() == in.peek().end();

            case "UNNEST", "TABLE" -> opens && level.clause == Clause.FROM;
            case "LATERAL" ->
                level.clause == Clause.FROM && (opens || in.peek(2).is("("));
            case "ROLLUP", "CUBE" -> opens && level.clause == Clause.GROUP;
            default -> false;
        };
        return keyword ? copy(in, 1) : in.at("GROUPING", "SETS") && level.clause == Clause.GROUP && copy(in, 2);
    }

    private boolean afterOperand(LexemeCursor in, BracketLevel level) {
        Lexeme word = in.peek();
        if (in.at("AT", "TIME", "ZONE")) {
            level.chain.add(word, out);
            operands.postfix(in);
            return true;
        }
        if (in.at("SIMILAR", "TO")) {
            level.chain.add(word, out);
            return copy(in, 2);
        }
        if (in.at("OVERLAPS")
                && out.lastKeyword().equals(")")
                && (in.peek(1).is("(") || in.peek(1).is("ROW"))
                && level.clause != Clause.WITH) {
            level.chain.add(word, out);
            operands.infix(in.next());
            return true;
        }
        if (in.at("FILTER", "(", "WHERE")) {
            return copy(in, 1);
        }
        if (CallTranslation.atNullTreatment(in)
                || in.at("WITHIN", "GROUP")
                || in.at("NULLS", "FIRST")
                || in.at("NULLS", "LAST")) {
            return copy(in, 2);
        }
        if (in.atOneOf(OTHER_JOINS)
                && (in.peek(1).is("JOIN") || JOIN_WORDS.contains(in.peek(1).key()))) {
            // Taken as an alias, the word would turn the join into an inner one without a sign.
            throw word.error(
                    ErrorCode.UNSUPPORTED,
                    word.key() + " JOIN is not supported in SQL; as an alias, write AS before it");
        }
        if (word.is("END") && !level.cases.isEmpty()) {
            level.chain = level.cases.pop();
            openCases--;
            return copy(in, 1);
        }
        if (level.clause == Clause.SELECT
                && (in.peek(1).is(",") || in.peek(1).is("FROM"))
                && !in.atOneOf(POSTFIX_WORDS)) {
            return false;
        }
        return clauseWord(in, level);
    }

    private boolean clauseWord(LexemeCursor in, BracketLevel level) {
        Lexeme word = in.peek();
        switch (word.key()) {
            case "GROUP", "ORDER" -> throw in.peek(1).insteadOf("BY after " + word.key());
            case "INTO" -> throw Script.readOnly(word);
            case "WINDOW" -> clauses.start(in, level, Clause.WINDOW);
            case "QUALIFY" -> clauses.start(in, level, Clause.OTHER);
            case "LIMIT", "OFFSET", "FETCH" -> {
                clauses.start(in, level, Clause.OTHER);
                new RowCounts(in, out).after(word, level);
            }
            case "ISNULL", "NOTNULL" -> {
                level.chain.add(word, out);
                out.add(
                        in.next(),
                        word.is("ISNULL") ? new String[] {"IS", "NULL"} : new String[] {"IS", "NOT", "NULL"});
            }
            case "ILIKE", "ESCAPE", "OVER" -> {
                level.chain.add(word, out);
                copy(in, 1);
            }
            case "ASC", "DESC" -> {
                return level.clause == Clause.ORDER && copy(in, 1);
            }
            default -> {
                return in.atOneOf(JOIN_WORDS) && level.clause == Clause.FROM && copy(in, 1);
            }
        }
        return true;
    }

    /** Writes the next words as keywords; always true, so that it can end a condition. */
    private boolean copy(LexemeCursor in, int count) {
        for (int copied = 0; copied < count; copied++) {
            Lexeme word = in.next();
            out.add(word, word.key());
        }
        return true;
    }
}
