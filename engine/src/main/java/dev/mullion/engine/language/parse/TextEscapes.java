package dev.mullion.engine.language.parse;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what stands between the quotes of {@code E'...'} and {@code U&'...'}. */
final class TextEscapes {
    private static final Pattern ESCAPE =
            Pattern.compile("(?s)''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|(.))");

    private static final Pattern UNICODE = Pattern.compile("\\\\(?:\\\\|\\p{XDigit}{4}|\\+\\p{XDigit}{6}|)");

    private TextEscapes() {}

    static String read(String written, Position position) {
        return ESCAPE.matcher(written).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape, position)));
    }

    static String unicode(String text, Position position) {
        return UNICODE.matcher(text).replaceAll(escape -> {
            String digits = escape.group().substring(1);
            int point = digits.equals("\\") ? '\\' : digits.isEmpty() ? -1 : Integer.parseInt(digits, 16);
            if (!Character.isValidCodePoint(point)) {
                throw ErrorCode.SYNTAX.error(
                        "a backslash needs the four hexadecimal digits of a character, or + and six", position);
            }
            return Matcher.quoteReplacement(Character.toString(point));
        });
    }

    private static String meaning(MatchResult escape, Position position) {
        if (escape.group().equals("''")) {
            return "'";
        }
        String plain = escape.group(5);
        if (plain != null) {
            int control = "bfnrt".indexOf(plain);
            return control < 0 ? plain : "\b\f\n\r\t".substring(control, control + 1);
        }
        boolean octal = escape.group(1) != null;
        long point = Long.parseLong(escape.group().substring(octal ? 1 : 2), octal ? 8 : 16);
        if (point > (octal || escape.group(2) != null ? 0x7F : Character.MAX_CODE_POINT)) {
            throw ErrorCode.SYNTAX.error(
                    escape.group() + " is no character; beyond ASCII, write \\u and four digits", position);
        }
        return Character.toString((int) point);
    }
}
