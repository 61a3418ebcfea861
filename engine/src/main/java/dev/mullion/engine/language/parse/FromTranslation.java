package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.calcite.sql.SqlNode;

/** Translates what a FROM clause may hold that Calcite's grammar lacks. */
record FromTranslation(SqlTranslation translation, OperandTranslation operands, Tokens out) {
    private static final Set<String> NOT_FUNCTIONS = Tokens.words("TABLE VALUES UNNEST LATERAL SERIES NATURALS");

    /** The joins of one FROM clause, as far as it has been read. */
    static final class Joins {
        /** Those whose condition is still to come, the latest first. */
        private final Deque<Open> open = new ArrayDeque<>();

        private int lastJoin = -1;

        // What the words before the next JOIN have said.
        private boolean asOf;
        private boolean unconditional;
    }

    private record Open(int rightStart, boolean asOf) {}

    /** Translates what comes next if it is such a thing. */
    boolean translate(LexemeCursor in, BracketLevel level) {
        if (level.tableStart == out.size()) {
            return function(in) || nestedJoin(in);
        }
        return !out.lastKeyword().equals("AS")
                && (joinWord(in, level) || (out.afterOperand() && tableOperator(in, level)));
    }

    private boolean function(LexemeCursor in) {
        if (in.at("LATERAL")
                && in.peek(1).type() == Lexeme.Type.WORD
                && (in.peek(2).is("(") || in.peek(1).is("PG_CATALOG"))) {
            in.next();
        }
        if (in.peek(3).is("(") && !in.accept("INFORMATION_SCHEMA", ".")) {
            in.accept("PG_CATALOG", ".");
        }
        Lexeme name = in.peek();
        if (in.at("ROWS", "FROM")) {
            throw name.error(ErrorCode.UNSUPPORTED, "ROWS FROM is not supported; UNNEST takes several arrays");
        }
        if (name.type() != Lexeme.Type.WORD
                || !in.peek(1).is("(")
                || in.atOneOf(NOT_FUNCTIONS)
                || in.atOneOf(Keywords.RESERVED)) {
            return false;
        }
        boolean overTable = in.atOneOf(OperandTranslation.TABLE_FUNCTIONS);
        // Without TABLE around it, the grammar takes no call as the first argument.
        out.add(name, overTable ? "TABLE" : "UNNEST", "(");
        if (overTable) {
            operands.operand(in, false);
        } else {
            out.marked(name, call -> new Extension.FunctionRows(call.get(0)), () -> operands.operand(in, false));
        }
        out.add(in.previous(), ")");
        return true;
    }

    private boolean nestedJoin(LexemeCursor in) {
        if (!in.at("(")) {
            return false;
        }
        LexemeCursor ahead = in.copy().enter();
        ahead.until("JOIN", "SELECT", "UNION", "INTERSECT", "EXCEPT");
        if (!ahead.at("JOIN")) {
            return false;
        }
        out.add(in.peek(), "(", "SELECT", "*", "FROM");
        translation.sequence(in.enter(), BracketLevel.Clause.FROM);
        applying(in.previous(), _none -> new Extension.Joined(), () -> {});
        return true;
    }

    private boolean joinWord(LexemeCursor in, BracketLevel level) {
        Joins joins = level.joins;
        boolean beforeJoin =
                in.peek(1).is("JOIN") || Keywords.JOIN_WORDS.contains(in.peek(1).key());
        if (in.at("ASOF") && beforeJoin) {
            in.next();
            joins.asOf = true;
            return true;
        }
        joins.unconditional |= beforeJoin && (in.at("CROSS") || in.at("NATURAL"));
        if (in.at("JOIN")) {
            if (joins.asOf && joins.unconditional) {
                throw in.peek().error(ErrorCode.SYNTAX, "an ASOF JOIN needs ON or USING");
            }
            if (!joins.unconditional) {
                joins.open.push(new Open(out.size() + 1, joins.asOf));
            }
            joins.lastJoin = out.size();
            joins.asOf = false;
            joins.unconditional = false;
        }
        return (in.at("ON") || in.at("USING", "(")) && !joins.open.isEmpty() && condition(in, level, joins.open.pop());
    }

    /** In {@code a JOIN b JOIN c ON x ON y}, the right side of the first join is the second. */
    private boolean condition(LexemeCursor in, BracketLevel level, Open join) {
        if (level.joins.lastJoin > join.rightStart()) {
            out.enclose(join.rightStart(), in.peek());
        }
        level.chain = new OperatorChain();
        if (!join.asOf()) {
            return false;
        }
        Lexeme word = in.next();
        out.add(word, "ON");
        out.marked(word, Extension.AsOf::new, word.is("ON") ? () -> {} : () -> operands.arguments(in.enter()));
        if (word.is("ON")) {
            out.add(word, "AND");
        }
        return true;
    }

    private boolean tableOperator(LexemeCursor in, BracketLevel level) {
        Lexeme word = in.peek();
        boolean samples = in.at("TABLESAMPLE") && in.peek(2).is("(");
        if (!samples && !PivotTranslation.comesNext(in)) {
            return false;
        }
        out.insert(level.tableStart, at -> out.add(at, "(", "SELECT", "*", "FROM"));
        if (samples) {
            sample(in);
        } else {
            PivotTranslation pivot = new PivotTranslation(operands, out);
            applying(word, pivot.read(in), pivot::writeOperands);
        }
        return true;
    }

    /** Rows that are each chosen by chance are a sample of blocks too, of one row each. */
    private void sample(LexemeCursor in) {
        Lexeme word = in.next();
        if (!in.accept("BERNOULLI")) {
            in.expect("SYSTEM", "BERNOULLI or SYSTEM");
        }
        applying(word, percent -> new Extension.Sample(percent.get(0)), () -> operands.single(in.enter()));
    }

    /** Ends the SELECT that carries an operator. */
    private void applying(Lexeme at, Function<List<SqlNode>, Extension> operator, Runnable writer) {
        out.add(at, "WHERE");
        out.marked(at, operator, writer);
        out.add(at, ")");
    }
}
