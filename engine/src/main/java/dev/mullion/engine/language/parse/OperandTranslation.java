package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.BracketLevel.Clause;
import dev.mullion.engine.language.parse.Extension.Cast.Mode;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.rel.type.RelDataType;

/** Translates names, literals, intervals, casts, JDBC escapes and the operators that bind tightest. */
final class OperandTranslation {
    private static final Set<String> UNITS =
            Tokens.words("MICROSECOND MILLISECOND SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR");
    private static final Set<String> WITHOUT_PARENTHESES =
            Tokens.words("CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP LOCALTIME LOCALTIMESTAMP");
    private static final Set<String> OPERAND_WORDS = Tokens.words("CASE NOT NULL TRUE FALSE");
    static final Set<String> TABLE_FUNCTIONS = Tokens.words("TUMBLE HOP APPENDS");

    private static final Map<String, RelDataType> ESCAPED_TYPES =
            Map.of("D", Types.DATE, "T", Types.TIME, "TS", Types.TIMESTAMP);

    private final SqlTranslation translation;
    private final Tokens out;
    private final boolean algebra;
    private final CallTranslation calls;

    OperandTranslation(SqlTranslation translation, Tokens out, boolean algebra) {
        this.translation = translation;
        this.out = out;
        this.algebra = algebra;
        this.calls = new CallTranslation(translation, this, out);
    }

    static boolean startsOperand(Lexeme lexeme) {
        return switch (lexeme.type()) {
            case WORD -> !Keywords.RESERVED.contains(lexeme.key()) || OPERAND_WORDS.contains(lexeme.key());
            case SYMBOL -> lexeme.is("(") || lexeme.is("?") || lexeme.is("{");
            case NUMBER, TEXT, BINARY, BACKTICKED, DOUBLE_QUOTED -> true;
            case TABLE, END -> false;
        };
    }

    /** A name in quotes, which must be one that a tree can hold. */
    static String quotedName(Lexeme name) {
        ParserLimits.NAME.check(name.text().length(), name.position());
        if (name.text().isEmpty() || name.text().indexOf(0) >= 0) {
            throw name.error(ErrorCode.SYNTAX, "a quoted name cannot be empty or hold the character U+0000");
        }
        return name.text();
    }

    /**
     * Translates one operand, or an alias.
     *
     * @param touching whether a parenthesis makes a call only when it touches the name
     */
    void operand(LexemeCursor in, boolean touching) {
        Lexeme first = in.peek();
        if (in.at("{")) {
            escape(first, in.enter());
        } else if (isName(first)) {
            named(in, touching);
        } else if (out.afterOperand()) {
            throw first.insteadOf("an operator, a comma or the next clause");
        } else if (isText(first)) {
            out.text(in.next(), first.text());
        } else if (first.type() == Lexeme.Type.NUMBER) {
            out.number(in.next(), first.text());
        } else if (first.type() == Lexeme.Type.BINARY) {
            out.binary(in.next());
        } else if (in.at("?")) {
            out.add(in.next(), "?");
        } else if (in.at("(")) {
            out.add(first, "(");
            translation.sequence(in.enter(), Clause.NONE);
            out.add(in.previous(), ")");
        } else {
            throw first.insteadOf(out.lastKeyword().equals("AS") ? "a name" : "an expression");
        }
    }

    /** Translates {@code ~}, with {@code !} to negate it and {@code *} to ignore case. */
    void match(Lexeme operator) {
        out.add(operator, operator.key().startsWith("!") ? new String[] {"NOT", "RLIKE"} : new String[] {"RLIKE"});
        if (operator.key().endsWith("*")) {
            out.text(operator, "(?i)");
            out.add(operator, "||");
        }
    }

    /** Translates {@code ::}, {@code ^}, a dot, an arrow or AT TIME ZONE, with what follows it. */
    void postfix(LexemeCursor in) {
        Lexeme operator = in.peek();
        out.add(operator, "[");
        if (in.accept("::")) {
            WrittenType type = WrittenType.read(in);
            out.open(
                    operator,
                    new ExtensionMarker.Postfix("::" + type, (operand, none) -> type.cast(operand, Mode.STRICT)));
        } else if (in.accept("AT", "TIME", "ZONE")) {
            out.open(
                    operator,
                    new ExtensionMarker.Postfix(
                            "AT TIME ZONE", (operand, zone) -> new Extension.AtTimeZone(operand, zone.get(0))));
            signedOperand(in);
        } else if (in.accept(".")) {
            Lexeme word = in.next();
            if (!isName(word)) {
                throw word.insteadOf("the name of a field");
            }
            Name field =
                    word.type() == Lexeme.Type.WORD ? new Name(word.text(), false) : new Name(quotedName(word), true);
            out.open(
                    operator,
                    new ExtensionMarker.Postfix("." + field, (operand, none) -> new Extension.Member(operand, field)));
        } else if (in.accept("#>") || in.accept("#>>")) {
            out.open(
                    operator,
                    new ExtensionMarker.Postfix(
                            operator.text(),
                            (operand, path) -> new Extension.Infix(operand, operator.text(), path.get(0))));
            signedOperand(in);
            in.accept("::", "TEXT", "[", "]");
        } else if (in.accept("^")) {
            out.open(
                    operator,
                    new ExtensionMarker.Postfix("^", (base, exponent) -> new Extension.Power(base, exponent.get(0))));
            signedOperand(in);
            if (in.at("::") || in.at("[") || in.at("->>") || in.at("OVER")) {
                throw in.peek().error(ErrorCode.SYNTAX, "put this exponent in parentheses");
            }
        } else {
            boolean asText = in.next().is("->>");
            out.open(
                    operator,
                    new ExtensionMarker.Postfix(
                            operator.text(), (operand, key) -> new Extension.Arrow(operand, key.get(0), asText)));
            signedOperand(in);
        }
        out.add(in.previous(), ")", "]");
    }

    /** Translates the square brackets that come next: an index, a slice, or the elements of an array. */
    void brackets(LexemeCursor in) {
        Lexeme opening = in.peek();
        LexemeCursor inside = in.enter();
        if (!out.afterOperand()) {
            out.open(opening, new ExtensionMarker.Prefix("ARRAY", Extension.Array::new));
            translation.sequence(inside, Clause.OTHER);
            out.add(in.previous(), ")");
            return;
        }
        LexemeCursor first = inside.until(":");
        out.add(opening, "[");
        if (inside.accept(":")) {
            out.open(
                    opening,
                    new ExtensionMarker.Postfix(
                            "[:]", (array, bounds) -> new Extension.Slice(array, bounds.get(0), bounds.get(1))));
            bound(first, 1);
            out.add(opening, ",");
            bound(inside, Integer.MAX_VALUE);
            out.add(in.previous(), ")");
        } else {
            translation.sequence(first, Clause.OTHER);
        }
        out.add(in.previous(), "]");
    }

    private void bound(LexemeCursor written, int absent) {
        if (written.atEnd()) {
            out.number(written.peek(), Integer.toString(absent));
        } else {
            calls.single(written);
        }
    }

    /** Translates an operator such as {@code @>}. */
    void infix(Lexeme symbol) {
        out.add(symbol, "||");
        out.open(symbol, new ExtensionMarker.Infix(symbol.key()));
        out.add(symbol, ")", "||");
    }

    /** Translates all that is left as expressions with commas between. */
    void arguments(LexemeCursor in) {
        if (in.atEnd()) {
            throw in.peek().insteadOf("an expression");
        }
        translation.sequence(in, Clause.ARGUMENTS);
    }

    /** Translates all that is left as one expression. */
    void single(LexemeCursor in) {
        calls.single(in);
    }

    /** Translates ANY or ALL after LIKE, with its parentheses. A query there gives an array. */
    void quantified(LexemeCursor in) {
        Lexeme word = in.next();
        out.open(
                word,
                new ExtensionMarker.Prefix(word.key(), operands -> new Extension.Quantified(word.is("ALL"), operands)));
        if (in.peek(1).is("SELECT") || in.peek(1).is("WITH") || in.peek(1).is("VALUES")) {
            out.open(word, new ExtensionMarker.Prefix("ARRAY", query -> new Extension.ArrayOf(query.get(0))));
            operand(in, false);
            out.add(word, ")");
        } else {
            arguments(in.enter());
        }
        out.add(in.previous(), ")");
    }

    /** Translates {@code query { }}. */
    void embedded(LexemeCursor in) {
        Lexeme word = in.next();
        LexemeCursor inside = in.enter();
        int parameters = inside.parametersLeft();
        out.add(word, "(", "VALUES");
        out.open(word, new ExtensionMarker.Embedded(AlgebraParser.whole(inside, ""), parameters));
        out.add(inside.peek(), ")", ")");
    }

    /** Opens a cast; the caller writes its operand and closes it. */
    void openCast(Lexeme at, WrittenType type, Mode mode) {
        out.open(at, new ExtensionMarker.Prefix(mode + " " + type, operand -> type.cast(operand.get(0), mode)));
    }

    private void named(LexemeCursor in, boolean touching) {
        if (in.peek(3).is("(") && !in.accept("INFORMATION_SCHEMA", ".")) {
            in.accept("PG_CATALOG", ".");
        }
        Lexeme first = in.peek();
        boolean alias = out.afterOperand() || out.lastKeyword().equals("AS");
        if (!alias && first.type() == Lexeme.Type.WORD && !in.peek(1).is(".")) {
            if (in.at("ARRAY", "[")) {
                in.next();
                brackets(in);
                return;
            }

            if (in.at("ARRAY", "(") && !algebra) {
                out.open(in.next(), new ExtensionMarker.Prefix("ARRAY", query -> new Extension.ArrayOf(query.get(0))));
                operand(in, false);
                out.add(in.previous(), ")");
                return;
            }
            if (interval(in) || typedLiteral(in)) {
                return;
            }
            boolean call = in.peek(1).is("(")
                    && (!touching || in.peek(1).start() == first.end() || CallTranslation.isCast(in));
            if (call && in.atOneOf(TABLE_FUNCTIONS) && in.peek(2).is("TABLE") && startsOperand(in.peek(3))) {
                tableFunction(in);
                return;
            }
            if (call) {
                calls.call(in);
                return;
            }
            if (in.atOneOf(WITHOUT_PARENTHESES)) {
                out.name(in.next(), first.text());
                out.add(first, "(", ")");
                return;
            }
        }
        name(in.next());
        while (in.at(".")) {
            out.add(in.next(), ".");
            if (in.at("*")) {
                out.add(in.next(), "*");
                return;
            }
            name(in.next());
        }
    }

    /** Without its word TABLE, the first argument is a name, a call or a subquery like any other. */
    private void tableFunction(LexemeCursor in) {
        name(in.next());
        out.add(in.peek(), "(");
        LexemeCursor inside = in.enter();
        inside.next();
        translation.sequence(inside, Clause.OTHER);
        out.add(inside.peek(), ")");
    }

    private void name(Lexeme name) {
        if (!isName(name)) {
            throw name.insteadOf("a name");
        }
        if (name.type() == Lexeme.Type.WORD) {
            out.name(name, name.text());
        } else {
            out.quotedName(name, quotedName(name));
        }
    }

    private boolean typedLiteral(LexemeCursor in) {
        Lexeme second = in.peek(1);
        boolean precision =
                second.is("(") && in.peek(2).isWholeNumber() && in.peek(3).is(")");
        if (!isText(second) && !precision && !second.is("WITH") && !second.is("WITHOUT") && !second.is("PRECISION")) {
            return false;
        }
        LexemeCursor ahead = in.copy();
        String name = second.is("PRECISION") && in.peek(2).is("(") ? "" : WrittenType.simpleName(ahead);
        if (!isText(ahead.peek()) || TypeNames.parse(name).isEmpty()) {
            return false;
        }
        Lexeme first = in.peek();
        castText(first, WrittenType.read(in), in.next());
        return true;
    }

    private void castText(Lexeme at, WrittenType type, Lexeme text) {
        openCast(at, type, Mode.LITERAL);
        // PostgreSQL's word, from which tools count a column of seconds.
        boolean epoch = Set.of(Types.TIMESTAMP, Types.INSTANT).contains(type.type())
                && text.text().equalsIgnoreCase("epoch");
        out.text(text, epoch ? "1970-01-01 00:00:00Z" : text.text());
        out.add(text, ")");
    }

    private boolean interval(LexemeCursor in) {
        Lexeme word = in.peek();
        if (!word.is("INTERVAL")) {
            return false;
        }
        if (isText(in.peek(1))) {
            in.next();
            Extension interval = quotedInterval(in);
            out.open(word, new ExtensionMarker.Prefix(interval.toString(), none -> interval));
            out.add(in.previous(), ")");
            return true;
        }
        LexemeCursor ahead = in.copy();
        ahead.next();
        Optional<String> unit = skipCount(ahead) ? unit(ahead) : Optional.empty();
        if (unit.isEmpty()) {
            return false;
        }
        in.next();
        out.open(
                word,
                new ExtensionMarker.Prefix(
                        "INTERVAL " + unit.get(), count -> new Extension.IntervalCount(count.get(0), unit.get())));
        signedOperand(in);
        if (unit(in).isEmpty()) {
            throw in.peek().insteadOf("a unit such as DAY");
        }
        out.add(in.previous(), ")");
        return true;
    }

    private static boolean skipCount(LexemeCursor in) {
        if (!in.accept("-")) {
            in.accept("+");
        }
        if (!startsOperand(in.peek()) || in.atOneOf(Keywords.RESERVED)) {
            return false;
        }
        boolean word = in.next().type() == Lexeme.Type.WORD;
        while (in.accept(".") || (word && in.at("("))) {
            in.next();
        }
        return true;
    }

    private static Extension quotedInterval(LexemeCursor in) {
        String text = in.next().text();
        Optional<String> first = unit(in);
        if (first.isEmpty()) {
            return new Extension.IntervalText(text);
        }
        String last = in.accept("TO")
                ? unit(in).orElseThrow(() -> in.peek().insteadOf("a unit such as SECOND"))
                : first.get();
        return new Extension.IntervalFields(text, first.get(), last);
    }

    /** Passes a unit of time, singular or plural, and the precision after it. */
    private static Optional<String> unit(LexemeCursor in) {
        String word = in.peek().key();
        String singular = word.endsWith("S") ? word.substring(0, word.length() - 1) : word;
        if (in.atEnd() || !UNITS.contains(singular)) {
            return Optional.empty();
        }
        in.next();
        if (in.at("(") && in.peek(1).isWholeNumber()) {
            in.next();
        }
        return Optional.of(singular);
    }

    private void signedOperand(LexemeCursor in) {
        if (in.at("-") || in.at("+")) {
            Lexeme sign = in.next();
            out.add(sign, sign.key());
        }
        if (in.at("NULL")) {
            out.add(in.next(), "NULL");
            return;
        }
        if (in.atEnd() || in.atOneOf(Keywords.RESERVED)) {
            throw in.peek().insteadOf("a value");
        }
        operand(in, algebra);
    }

    private void escape(Lexeme brace, LexemeCursor inside) {
        Lexeme word = inside.next();
        RelDataType type = ESCAPED_TYPES.get(word.key());
        if (type != null || word.is("ESCAPE")) {
            Lexeme text = inside.next();
            if (!isText(text)) {
                throw text.insteadOf("text in quotes");
            }
            if (type == null) {
                out.add(word, "ESCAPE");
                out.text(text, text.text());
            } else {
                castText(brace, new WrittenType(type), text);
            }
        } else if (word.is("FN")) {
            calls.escaped(inside);
        } else if (word.is("OJ")) {
            translation.sequence(inside, Clause.FROM);
        } else {
            throw word.insteadOf("fn, d, t, ts, escape, oj or limit after '{'");
        }
        inside.expectEnd("'}'");
    }

    private boolean isText(Lexeme lexeme) {
        return lexeme.type() == Lexeme.Type.TEXT || (algebra && lexeme.type() == Lexeme.Type.DOUBLE_QUOTED);
    }

    private boolean isName(Lexeme lexeme) {
        return lexeme.type() == Lexeme.Type.WORD
                || lexeme.type() == Lexeme.Type.BACKTICKED
                || (!algebra && lexeme.type() == Lexeme.Type.DOUBLE_QUOTED);
    }
}
