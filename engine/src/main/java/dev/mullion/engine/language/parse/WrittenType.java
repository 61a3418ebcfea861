package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;

/**
 * The type that a cast names.
 *
 * @param length that of a CHAR(n) or a VARCHAR(n)
 */
record WrittenType(RelDataType type, OptionalInt length) {
    private static final Set<String> SECOND_WORDS = Tokens.words("PRECISION VARYING");
    private static final Set<String> LISTS = Tokens.words("ARRAY ROW STRUCT MAP ENUM");
    private static final Pattern LENGTH = Pattern.compile("\\((\\d{1,9})\\)$");

    WrittenType(RelDataType type) {
        this(type, OptionalInt.empty());
    }

    /** Reads the name of a type. */
    static WrittenType read(LexemeCursor in) {
        Lexeme first = in.peek();
        if (first.type() != Lexeme.Type.WORD || in.atOneOf(Keywords.RESERVED)) {
            throw first.insteadOf("a type");
        }
        StringBuilder name = new StringBuilder(simpleName(in));
        if (LISTS.contains(first.key()) && in.at("(")) {
            name.append('(').append(in.enter().text()).append(')');
        }
        while (in.at("[", "]")) {
            in.next();
            name.append("[]");
        }
        RelDataType type = TypeNames.parse(name.toString())
                .orElseThrow(
                        () -> first.error(ErrorCode.UNSUPPORTED, TypeNames.unknown(Lexeme.shortened(name.toString()))));
        Matcher length = LENGTH.matcher(name);
        return new WrittenType(
                type,
                type.equals(Types.TEXT) && length.find()
                        ? OptionalInt.of(Integer.parseInt(length.group(1)))
                        : OptionalInt.empty());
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

    Extension cast(SqlNode operand, boolean lenient) {
        if (Types.isInterval(type) && !lenient && operand instanceof SqlCharStringLiteral text) {
            return new Extension.IntervalText(text.getValueAs(String.class));
        }
        return new Extension.Cast(operand, type, length, lenient);
    }
}
