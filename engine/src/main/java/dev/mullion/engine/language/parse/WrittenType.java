package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.type.CatalogType;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;

/** The type that a cast names, with the spelling and the size of {@link Extension.Cast}. */
record WrittenType(RelDataType type, String spelling, OptionalInt size) {
    private static final Set<String> SECOND_WORDS = Tokens.words("PRECISION VARYING");
    private static final Set<String> LISTS = Tokens.words("ARRAY ROW STRUCT MAP ENUM");
    private static final Pattern SIZE = Pattern.compile("^[\\w ]+\\((\\d{1,9})(?:, \\d+)?\\)[\\w ]*$");

    WrittenType(RelDataType type) {
        this(type, Types.name(type).toLowerCase(Locale.ROOT), OptionalInt.empty());
    }

    /** Reads the name of a type. */
    static WrittenType read(LexemeCursor in) {
        in.accept("PG_CATALOG", ".");
        Lexeme first = in.peek();
        // In quotes, "char" is PostgreSQL's type of one byte.
        boolean quoted = first.type() == Lexeme.Type.DOUBLE_QUOTED;
        if (quoted && first.text().equals("char")) {
            in.next();
            return new WrittenType(
                    in.accept("[", "]") ? Types.array(CatalogType.CODE) : CatalogType.CODE,
                    "char",
                    OptionalInt.empty());
        }
        if (!quoted && (first.type() != Lexeme.Type.WORD || in.atOneOf(Keywords.RESERVED))) {
            throw first.insteadOf("a type");
        }
        StringBuilder name = new StringBuilder(simpleName(in));
        if (LISTS.contains(first.key()) && in.at("(")) {
            name.append('(').append(in.enter().text()).append(')');
        }
        while (in.at("[", "]") || in.at("ARRAY")) {
            in.next();
            name.append("[]");
        }
        RelDataType type = TypeNames.parse(name.toString())
                .orElseThrow(
                        () -> first.error(ErrorCode.UNSUPPORTED, TypeNames.unknown(Lexeme.shortened(name.toString()))));
        Matcher size = SIZE.matcher(name);
        return new WrittenType(
                type,
                name.toString().toLowerCase(Locale.ROOT).replaceFirst("(?s)\\(.*\\)", ""),
                size.find() ? OptionalInt.of(Integer.parseInt(size.group(1))) : OptionalInt.empty());
    }

    /** Passes the words and the size of a type that has no parts. */
    static String simpleName(LexemeCursor in) {
        StringBuilder name = new StringBuilder(in.next().text());
        if (in.atOneOf(SECOND_WORDS)) {
            name.append(' ').append(in.next().text());
        }
        if (in.at("(") && in.peek(1).type() == Lexeme.Type.NUMBER) {
            LexemeCursor size = in.enter();
            name.append('(').append(size.next().text());
            if (size.accept(",")) {
                name.append(", ").append(size.next().text());
            }
            size.expectEnd("')'");
            name.append(')');
        }
        if (in.accept("WITH", "TIME", "ZONE") || in.accept("WITH", "LOCAL", "TIME", "ZONE")) {
            name.append(" WITH TIME ZONE");
        } else if (in.accept("WITHOUT", "TIME", "ZONE")) {
            name.append(" WITHOUT TIME ZONE");
        }
        return name.toString();
    }

    Extension cast(SqlNode operand, Extension.Cast.Mode mode) {
        if (Types.isInterval(type)
                && mode != Extension.Cast.Mode.LENIENT
                && operand instanceof SqlCharStringLiteral text) {
            return new Extension.IntervalText(text.getValueAs(String.class));
        }
        return new Extension.Cast(operand, type, spelling, size, mode);
    }
}
