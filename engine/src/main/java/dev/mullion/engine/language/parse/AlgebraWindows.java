package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.language.parse.Algebra.Item;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Parses the algebra's operators over time and order, each from just after its keyword. */
final class AlgebraWindows {
    private static final Set<String> ROLLING = Tokens.words(
            "SUM AVG MIN MAX COUNT RANGE VARIANCE STDDEV VAR_POP VAR_SAMP STDDEV_POP STDDEV_SAMP EWMA EWMVAR");
    private static final Set<String> RANKING =
            Tokens.words("ROW_NUMBER RANK DENSE_RANK PERCENT_RANK CUME_DIST NTILE LAG LEAD FIRST_VALUE LAST_VALUE");
    private static final Set<String> SAMPLINGS = Tokens.words("AVG SUM MIN MAX COUNT");

    private final LexemeCursor in;
    private final AlgebraParts parts;
    private final Supplier<Algebra> input;

    /** The supplier parses the operator's input, when it comes next. */
    AlgebraWindows(LexemeCursor in, Supplier<Algebra> input) {
        this.in = in;
        this.parts = new AlgebraParts(in);
        this.input = input;
    }

    Algebra window(Position position) {
        Lexeme name = in.peek();
        if (!RANKING.contains(name.key())) {
            String allowed = String.join(", ", RANKING);
            if (name.type() != Lexeme.Type.WORD) {
                throw name.insteadOf("one of " + allowed);
            }
            throw name.error(
                    ErrorCode.INVALID_WINDOW,
                    "WINDOW takes " + allowed + ", not " + Lexeme.shortened(name.text())
                            + (ROLLING.contains(name.key()) ? "; for an aggregate use ROLLING" : ""));
        }
        LexemeCursor start = in.copy();
        in.next();
        if (in.at("(")) {
            in.next();
        }
        if (!in.accept("IGNORE", "NULLS")) {
            in.accept("RESPECT", "NULLS");
        }
        Item item = new Item(call(in.since(start)), in.textSince(name), Optional.empty());
        return new Algebra.Window(position, item, over("WINDOW"), input.get());
    }

    Algebra rolling(Position position) {
        Lexeme name = in.peek();
        if (name.type() != Lexeme.Type.WORD || !in.peek(1).is("(")) {
            throw name.insteadOf("an aggregate such as SUM(x)");
        }
        if (!ROLLING.contains(name.key())) {
            throw name.error(
                    ErrorCode.INVALID_WINDOW,
                    "ROLLING takes " + String.join(", ", ROLLING) + ", not " + Lexeme.shortened(name.text()));
        }
        LexemeCursor start = in.copy();
        in.next();
        in.next();
        SqlCall call = call(in.since(start));
        String text = in.textSince(name);
        Optional<Long> rows = frame();
        if (in.at("FULL") && rows.isEmpty()) {
            throw in.peek()
                    .error(ErrorCode.INVALID_WINDOW, "FULL needs OVER n ROWS; a frame of ALL ROWS is never full");
        }
        return new Algebra.Rolling(position, call, text, rows, in.accept("FULL"), over("ROLLING"), input.get());
    }

    Algebra summary(Position position) {
        LexemeCursor value = in.until("OVER");
        if (value.atEnd() || in.atEnd()) {
            throw value.peek().insteadOf("an expression and OVER n ROWS");
        }
        Item item = new AlgebraParts(value).item();
        value.expectEnd("OVER n ROWS");
        Optional<Long> rows = frame();
        return new Algebra.Summary(position, item, rows, sort("SUMMARY"), parts.per(), input.get());
    }

    Algebra downsample(Position position) {
        Item time = parts.item();
        in.expect("BY", "BY and the width of a bucket, such as '5m'");
        SqlNode width = SqlTranslation.expression(in);
        in.expect("USING", "USING and AVG, SUM, MIN, MAX or COUNT");
        if (!in.atOneOf(SAMPLINGS)) {
            throw in.peek().insteadOf("AVG, SUM, MIN, MAX or COUNT");
        }
        String function = in.next().key();
        return new Algebra.Downsample(position, time, width, function, parts.per(), fill(), input.get());
    }

    private Algebra.Fill fill() {
        if (!in.accept("FILL")) {
            return Algebra.Fill.NONE;
        }
        Lexeme value = in.next();
        if (value.is("NULL")) {
            return Algebra.Fill.NULL;
        }
        if (!value.isWholeNumber() || !value.text().equals("0")) {
            throw value.insteadOf("0 or NULL");
        }
        return Algebra.Fill.ZERO;
    }

    private static SqlCall call(LexemeCursor text) {
        SqlNode parsed = SqlTranslation.expression(text);
        text.expectEnd("'(' touching the function's name");
        return parsed instanceof SqlIdentifier bare
                ? CallTranslation.named(bare.getSimple(), bare.getParserPosition(), List.of())
                : (SqlCall) parsed;
    }

    /** The n of OVER n ROWS; empty for ALL. */
    private Optional<Long> frame() {
        in.expect("OVER", "OVER n ROWS or OVER ALL ROWS");
        Optional<Long> rows = in.accept("ALL") ? Optional.empty() : Optional.of(frameRows());
        if (!in.accept("ROW")) {
            in.expect("ROWS", "ROWS");
        }
        return rows;
    }

    private long frameRows() {
        Lexeme first = in.peek();
        boolean negative = in.accept("-");
        Lexeme size = in.next();
        if (!size.isWholeNumber()) {
            throw size.insteadOf("a whole number of rows, or ALL");
        }
        BigInteger rows = new BigInteger(size.text());
        if (negative || rows.signum() == 0) {
            throw first.error(
                    ErrorCode.INVALID_WINDOW,
                    "OVER " + (negative ? "-" : "") + Lexeme.shortened(size.text())
                            + " ROWS holds no row; a frame has at least 1, the row itself");
        }
        return rows.min(BigInteger.valueOf(Long.MAX_VALUE)).longValueExact();
    }

    private List<Algebra.Key> sort(String operator) {
        if (!in.accept("SORT") && !in.accept("τ")) {
            throw in.peek().insteadOf("SORT and its keys, which " + operator + " needs to put the rows in order");
        }
        return parts.list(parts::key);
    }

    private Algebra.Over over(String operator) {
        List<Algebra.Key> sort = sort(operator);
        List<Item> per = parts.per();
        in.expect("AS", "AS and a name for the new column");
        return new Algebra.Over(sort, per, parts.word("a name for the new column"));
    }
}
