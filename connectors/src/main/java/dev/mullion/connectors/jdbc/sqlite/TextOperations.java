package dev.mullion.connectors.jdbc.sqlite;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Text functions that count code points and follow Unicode. SQLite's own know only ASCII case, and stop at a NUL. */
final class TextOperations {
    private static final int ANY_RUN = -1;
    private static final int ANY_ONE = -2;

    private TextOperations() {}

    static Map<String, Operation> all() {
        Map<String, Operation> operations = new HashMap<>();
        operations.put("LENGTH", call -> length(call.text(0)));
        operations.put("UPPER", call -> mapped(call.text(0), Character::toUpperCase));
        operations.put("LOWER", call -> mapped(call.text(0), Character::toLowerCase));
        operations.put(
                "REVERSE", call -> new StringBuilder(call.text(0)).reverse().toString());
        operations.put("SUBSTRING", TextOperations::substring);
        operations.put("LEFT", call -> left(call.text(0), call.whole(1)));
        operations.put("RIGHT", call -> right(call.text(0), call.whole(1)));
        operations.put("TRIM", call -> trimEnd(trimStart(call.text(0), call.text(1)), call.text(1)));
        operations.put("LTRIM", call -> trimStart(call.text(0), call.text(1)));
        operations.put("RTRIM", call -> trimEnd(call.text(0), call.text(1)));
        operations.put("REPLACE", call -> replace(call.text(0), call.text(1), call.text(2)));
        operations.put("POSITION", call -> position(call.text(0), call.text(1)));
        operations.put(
                "CODE_POINT", call -> call.text(0).codePoints().findFirst().orElse(0));
        operations.put("LIKE", call -> like(call.text(0), pattern(call.text(1), call.count() > 2 ? call.text(2) : "")));
        return operations;
    }

    /** The order of code points, which Java's order of UTF-16 units leaves where a surrogate meets U+E000 or above. */
    static int compare(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int index = 0; index < shared; index++) {
            if (left.charAt(index) != right.charAt(index)) {
                return Integer.compare(left.codePointAt(index), right.codePointAt(index));
            }
        }
        return Integer.compare(left.length(), right.length());
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static String mapped(String text, IntUnaryOperator mapping) {
        int[] points = text.codePoints().map(mapping).toArray();
        return new String(points, 0, points.length);
    }

    private static String substring(SqliteOperands call) {
        String text = call.text(0);
        long start = call.whole(1) - 1;
        if (call.count() == 2) {
            return slice(text, start, Long.MAX_VALUE);
        }
        if (call.whole(2) < 0) {
            throw ValueFault.invalid("SUBSTRING cannot take a negative count");
        }
        return slice(text, start, start + call.whole(2));
    }

    private static String left(String text, long count) {
        return slice(text, 0, count < 0 ? length(text) + count : count);
    }

    private static String right(String text, long count) {
        return slice(text, count < 0 ? -count : length(text) - count, Long.MAX_VALUE);
    }

    private static String slice(String text, long start, long end) {
        int length = length(text);
        int from = (int) Math.max(0, Math.min(length, start));
        int to = (int) Math.max(from, Math.min(length, end));
        return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
    }

    private static String trimStart(String text, String characters) {
        int start = 0;
        while (start < text.length() && characters.indexOf(text.codePointAt(start)) >= 0) {
            start = text.offsetByCodePoints(start, 1);
        }
        return text.substring(start);
    }

    private static String trimEnd(String text, String characters) {
        int end = text.length();
        while (end > 0 && characters.indexOf(text.codePointBefore(end)) >= 0) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(0, end);
    }

    private static String replace(String text, String old, String replacement) {
        return old.isEmpty() ? text : text.replace(old, replacement);
    }

    private static int position(String text, String part) {
        int found = text.indexOf(part);
        return found < 0 ? 0 : text.codePointCount(0, found) + 1;
    }

    private static int[] pattern(String pattern, String escape) {
        int[] written = pattern.codePoints().toArray();
        int escaping = escape.isEmpty() ? -1 : escape.codePointAt(0);
        IntStream.Builder parts = IntStream.builder();
        for (int index = 0; index < written.length; index++) {
            int point = written[index];
            if (point != escaping) {
                parts.add(point == '%' ? ANY_RUN : point == '_' ? ANY_ONE : point);
            } else if (++index < written.length) {
                parts.add(written[index]);
            } else {
                throw ValueFault.invalid("a LIKE pattern must not end with its escape character");
            }
        }
        return parts.build().toArray();
    }

    /** Only the latest % is ever tried again, so no pattern takes more than quadratic time. */
    private static boolean like(String value, int[] pattern) {
        int[] text = value.codePoints().toArray();
        int at = 0;
        int part = 0;
        int afterRun = -1;
        int runEnd = 0;
        while (at < text.length) {
            if (part < pattern.length && pattern[part] == ANY_RUN) {
                afterRun = ++part;
                runEnd = at;
            } else if (part < pattern.length && (pattern[part] == ANY_ONE || pattern[part] == text[at])) {
                part++;
                at++;
            } else if (afterRun >= 0) {
                part = afterRun;
                at = ++runEnd;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, part, pattern.length).allMatch(each -> each == ANY_RUN);
    }
}
