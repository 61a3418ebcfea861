package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.language.parse.BracketLevel.Clause;
import dev.mullion.engine.language.parse.Extension.Cast.Mode;
import dev.mullion.engine.value.Name;
import dev.mullion.plan.type.TypeNames;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Translates calls, turning those that have keywords between their arguments into plain ones. */
record CallTranslation(SqlTranslation translation, OperandTranslation operands, Tokens out) {
    private static final Set<String> CASTS = Tokens.words("CAST TRY_CAST SAFE_CAST");
    private static final Map<String, String> TRIMS = Map.of("BOTH", "TRIM", "LEADING", "LTRIM", "TRAILING", "RTRIM");

    /** JDBC's names for functions that have another here. */
    private static final Map<String, String> ESCAPED_NAMES = Tokens.pairs(
            "UCASE=UPPER LCASE=LOWER CURDATE=CURRENT_DATE CURTIME=LOCALTIME LOG=LN IFNULL=COALESCE TRUNCATE=TRUNC");

    /** JDBC's and ODBC's names for types that have another here. */
    private static final Map<String, String> ESCAPED_TYPES =
            Tokens.pairs("BIT=BOOLEAN NCHAR=VARCHAR WCHAR=VARCHAR WVARCHAR=VARCHAR CLOB=VARCHAR NCLOB=VARCHAR");

    private static final String ESCAPED_UNIT = "SQL_TSI_";

    static SqlCall named(String name, SqlParserPos position, List<SqlNode> arguments) {
        SqlIdentifier identifier = new SqlIdentifier(name, position);
        return new SqlUnresolvedFunction(identifier, null, null, null, null, SqlFunctionCategory.USER_DEFINED_FUNCTION)
                .createCall(position, arguments);
    }

    static boolean atNullTreatment(LexemeCursor in) {
        return in.at("IGNORE", "NULLS") || in.at("RESPECT", "NULLS");
    }

    /** Whether the name and parentheses that come next are a cast, and not a column before an operator's input. */
    static boolean isCast(LexemeCursor in) {
        LexemeCursor ahead = in.copy();
        return CASTS.contains(ahead.next().key()) && holds(ahead.enter(), "AS");
    }

    /** Translates the name and the parentheses that come next. */
    void call(LexemeCursor in) {
        Lexeme name = in.next();
        Lexeme opening = in.peek();
        LexemeCursor inside = in.enter();
        if (CASTS.contains(name.key())) {
            cast(name, inside);
            return;
        }
        if (name.is("TRIM") && (holds(inside, "FROM") || isTrimSide(inside))) {
            trim(name, inside);
            return;
        }
        out.name(name, name.text());
        out.add(opening, "(");
        switch (name.key()) {
            case "EXTRACT" -> extract(inside);
            case "POSITION" -> separated(inside, "IN");
            case "SUBSTRING", "SUBSTR" -> substring(inside);
            case "OVERLAY" -> separated(inside, "PLACING", "FROM", "FOR");
            case "FLOOR", "CEIL", "CEILING" -> rounding(inside);
            case "TRANSFORM",
                    "FILTER",
                    "REDUCE",
                    "ZIP_WITH",
                    "ANY_MATCH",
                    "ALL_MATCH",
                    "NONE_MATCH",
                    "MAP_FILTER",
                    "TRANSFORM_KEYS",
                    "TRANSFORM_VALUES",
                    "LIST_TRANSFORM",
                    "LIST_FILTER" -> withLambdas(inside);
            default -> plain(inside);
        }
    }

    /** Translates what follows {@code fn} in a JDBC escape. */
    void escaped(LexemeCursor in) {
        Lexeme name = in.peek();
        if (name.type() != Lexeme.Type.WORD) {
            throw name.insteadOf("a function");
        }
        String ours = ESCAPED_NAMES.get(name.key());
        if (in.at("CONVERT", "(")) {
            convert(in.next(), in.enter());
        } else if (in.at("LENGTH", "(")) {
            // JDBC's LENGTH leaves out trailing spaces.
            out.name(in.next(), "LENGTH");
            out.add(name, "(");
            out.name(name, "RTRIM");
            out.add(name, "(");
            LexemeCursor inside = in.enter();
            single(inside);
            close(inside);
            close(inside);
        } else if (ours != null && in.peek(1).is("(")) {
            out.name(in.next(), ours);
            out.add(in.peek(), "(");
            plain(in.enter());
        } else {
            operands.operand(in, false);
        }
    }

    private void convert(Lexeme name, LexemeCursor inside) {
        LexemeCursor value = inside.until(",");
        inside.expect(",", "a comma and a type");
        Lexeme word = inside.next();
        inside.expectEnd("')'");
        String bare = word.key().replaceFirst("^(SQL_)?(TYPE_|W?LONG(?=N?VAR))?", "");
        String type = ESCAPED_TYPES.getOrDefault(bare, bare);
        operands.openCast(
                name,
                TypeNames.parse(type)
                        .map(WrittenType::new)
                        .orElseThrow(() ->
                                word.error(ErrorCode.UNSUPPORTED, TypeNames.unknown(Lexeme.shortened(word.text())))),
                Mode.STRICT);
        single(value);
        close(inside);
    }

    private void cast(Lexeme name, LexemeCursor inside) {
        LexemeCursor value = inside.until("AS");
        inside.expect("AS", "AS and a type");
        WrittenType type = WrittenType.read(inside);
        inside.expectEnd("')' after the type");
        operands.openCast(name, type, name.is("CAST") ? Mode.STRICT : Mode.LENIENT);
        single(value);
        close(inside);
    }

    private static boolean isTrimSide(LexemeCursor inside) {
        return inside.atOneOf(TRIMS.keySet())
                && (inside.peek(1).is("FROM") || OperandTranslation.startsOperand(inside.peek(1)));
    }

    private void trim(Lexeme name, LexemeCursor inside) {
        String function = isTrimSide(inside) ? TRIMS.getOrDefault(inside.next().key(), "TRIM") : "TRIM";
        // The arguments change places only once they are parsed, so that parameters keep their numbers.
        out.open(
                name,
                (position, arguments) -> named(
                        function,
                        position,
                        arguments.size() == 2 ? List.of(arguments.get(1), arguments.get(0)) : arguments));
        inside.accept("FROM");
        single(inside.until("FROM"));
        if (inside.accept("FROM")) {
            out.add(inside.previous(), ",");
            single(inside);
        }
        close(inside);
    }

    private void extract(LexemeCursor inside) {
        if (!inside.peek(1).is("FROM")) {
            plain(inside);
            return;
        }
        unit(inside);
        out.add(inside.next(), ",");
        single(inside);
        close(inside);
    }

    private void substring(LexemeCursor inside) {
        if (holds(inside, "FROM") || !holds(inside, "FOR")) {
            separated(inside, "FROM", "FOR");
            return;
        }
        single(inside.until("FOR"));
        Lexeme word = inside.next();
        out.add(word, ",");
        out.number(word, "1");
        out.add(word, ",");
        single(inside);
        close(inside);
    }

    private void rounding(LexemeCursor inside) {
        LexemeCursor ahead = inside.copy();
        ahead.next();
        ahead.until("TO");
        if (!ahead.at("TO")
                || ahead.peek(1).type() != Lexeme.Type.WORD
                || !ahead.peek(2).is(")")) {
            plain(inside);
            return;
        }
        single(ahead.since(inside));
        out.add(ahead.next(), ",");
        unit(ahead);
        close(ahead);
    }

    /** Translates arguments that these words, in this order, stand between. */
    private void separated(LexemeCursor inside, String... separators) {
        if (!holds(inside, separators[0])) {
            plain(inside);
            return;
        }
        for (String separator : separators) {
            single(inside.until(separator));
            if (!inside.accept(separator)) {
                close(inside);
                return;
            }
            out.add(inside.previous(), ",");
        }
        single(inside);
        close(inside);
    }

    /** Translates ordinary arguments. The grammar wants IGNORE NULLS and ORDER BY after the parenthesis. */
    private void plain(LexemeCursor inside) {
        if (inside.peek().key().startsWith(ESCAPED_UNIT) && inside.peek(1).is(",")) {
            Lexeme unit = inside.next();
            out.text(unit, unit.key().substring(ESCAPED_UNIT.length()));
        }
        LexemeCursor start = inside.copy();
        boolean query = inside.at("SELECT") || inside.at("WITH");
        while (!inside.atEnd() && (query || !endsArguments(inside))) {
            inside.next();
        }
        translation.sequence(inside.since(start), Clause.ARGUMENTS);
        close(inside);
        if (atNullTreatment(inside)) {
            Lexeme treatment = inside.next();
            out.add(treatment, treatment.key());
            out.add(inside.next(), "NULLS");
        }
        if (inside.at("ORDER", "BY") || atLimit(inside)) {
            out.add(inside.peek(), "WITHIN", "GROUP", "(");
            orderAndLimit(inside);
            close(inside);
        }
        inside.expectEnd("')'");
    }

    /** After the first argument of these functions, an arrow that follows a name is a lambda's, and not JSON's. */
    private void withLambdas(LexemeCursor inside) {
        single(inside.until(","));
        while (inside.at(",")) {
            out.add(inside.next(), ",");
            LexemeCursor argument = inside.until(",");
            LexemeCursor body = argument.copy();
            body.next();
            if (!body.accept("->")) {
                single(argument);
                continue;
            }
            Lexeme first = argument.peek();
            List<Name> parameters = CommandNames.oneOrList(argument, "the name of a parameter");
            out.open(
                    first,
                    new ExtensionMarker.Prefix(
                            parameters + " ->", operands -> new Extension.Lambda(parameters, operands.get(0))));
            single(body);
            close(body);
        }
        close(inside);
    }

    private void orderAndLimit(LexemeCursor inside) {
        boolean ordered = !atLimit(inside);
        LexemeCursor start = inside.copy();
        while (!inside.atEnd() && !atLimit(inside)) {
            inside.next();
        }
        translation.sequence(inside.since(start), Clause.OTHER);
        if (inside.atEnd()) {
            return;
        }
        Lexeme limit = inside.next();
        if (ordered) {
            out.add(limit, ",");
        } else {
            out.add(limit, "ORDER", "BY");
        }
        out.open(limit, new ExtensionMarker.Prefix("LIMIT", count -> new Extension.Limit(count.get(0))));
        new RowCounts(inside, out).count();
        close(inside);
    }

    /** LIMIT without a count may be a column's name. */
    private static boolean atLimit(LexemeCursor inside) {
        return inside.at("LIMIT")
                && (inside.peek(1).isWholeNumber() || inside.peek(1).is("?"));
    }

    /** An IGNORE NULLS that OVER follows belongs to a call among the arguments. */
    private static boolean endsArguments(LexemeCursor inside) {
        return (atNullTreatment(inside) && !inside.peek(2).is("OVER")) || inside.at("ORDER", "BY") || atLimit(inside);
    }

    private void unit(LexemeCursor in) {
        Lexeme unit = in.next();
        if (unit.type() != Lexeme.Type.WORD && unit.type() != Lexeme.Type.TEXT) {
            throw unit.insteadOf("a unit such as DAY");
        }
        out.text(unit, unit.text());
    }

    /** Translates exactly one argument. */
    void single(LexemeCursor argument) {
        LexemeCursor ahead = argument.copy();
        ahead.until(",");
        if (argument.atEnd() || argument.at("*") || argument.at("DISTINCT") || argument.at("SELECT")) {
            throw argument.peek().insteadOf("an expression");
        }
        ahead.expectEnd("a single expression");
        translation.sequence(argument, Clause.OTHER);
    }

    private void close(LexemeCursor inside) {
        out.add(inside.peek(), ")");
    }

    private static boolean holds(LexemeCursor inside, String word) {
        LexemeCursor ahead = inside.copy();
        ahead.until(word);
        return !ahead.atEnd();
    }
}
