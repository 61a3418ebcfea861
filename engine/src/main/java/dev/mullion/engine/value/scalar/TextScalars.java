package dev.mullion.engine.value.scalar;

import static dev.mullion.engine.value.scalar.ScalarEvaluator.invalid;
import static dev.mullion.engine.value.scalar.ScalarEvaluator.whole;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Splitter;
import dev.mullion.engine.value.ValueSize;
import dev.mullion.plan.Each;
import dev.mullion.plan.LikeRegex;
import dev.mullion.plan.Scalar;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Text functions that count code points and follow Unicode. */
final class TextScalars {
    private static final Cache<List<String>, Pattern> LIKES =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(64).build();

    private TextScalars() {}

    static @Nullable Object call(Scalar function, String text, List<Object> operands) {
        IntFunction<String> other = index -> (String) operands.get(index);
        return switch (function) {
            case CONCAT -> joined(Each.map(operands, String.class::cast));
            case LENGTH -> length(text);
            case UPPER -> mapped(text, Character::toUpperCase);
            case LOWER -> mapped(text, Character::toLowerCase);
            case REVERSE -> new StringBuilder(text).reverse().toString();
            case SUBSTRING ->
                substring(text, whole(operands, 1) - 1, operands.size() > 2 ? whole(operands, 2) : Long.MAX_VALUE / 2);
            case LEFT -> slice(text, 0, whole(operands, 1) + (whole(operands, 1) < 0 ? length(text) : 0));
            case RIGHT -> slice(text, (whole(operands, 1) < 0 ? 0 : length(text)) - whole(operands, 1), Long.MAX_VALUE);
            case TRIM -> trimEnd(trimStart(text, other.apply(1)), other.apply(1));
            case LTRIM -> trimStart(text, other.apply(1));
            case RTRIM -> trimEnd(text, other.apply(1));
            case REPLACE -> other.apply(1).isEmpty() ? text : replaced(text, other.apply(1), other.apply(2));
            case POSITION -> position(text, other.apply(1));
            case CODE_POINT -> text.isEmpty() ? 0 : text.codePointAt(0);
            case LIKE -> like(text, other.apply(1), operands.size() > 2 ? other.apply(2) : "");
            default -> null;
        };
    }

    private static String joined(List<String> parts) {
        ValueSize.require("||", parts.stream().mapToLong(String::length).sum());
        return String.join("", parts);
    }

    private static String replaced(String text, String old, String other) {
        if ((long) text.length() * other.length() > ValueSize.MOST_BUILT && other.length() > old.length()) {
            long found = Splitter.on(old).splitToStream(text).count() - 1;
            ValueSize.require("REPLACE", text.length() + found * (other.length() - old.length()));
        }
        return text.replace(old, other);
    }

    private static String substring(String text, long start, long count) {
        if (count < 0) {
            throw invalid("SUBSTRING cannot take a negative count");
        }
        return slice(text, start, start + count);
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static String mapped(String text, IntUnaryOperator mapping) {
        int[] points = text.codePoints().map(mapping).toArray();
        return new String(points, 0, points.length);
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

    private static int position(String text, String part) {
        int found = text.indexOf(part);
        return found < 0 ? 0 : text.codePointCount(0, found) + 1;
    }

    /** SQLite asks for each row, mostly with the same pattern. */
    private static boolean like(String text, String pattern, String escape) {
        return LIKES.get(
                        List.of(pattern, escape),
                        _key -> Pattern.compile(LikeRegex.of(pattern, escape)
                                .orElseThrow(() -> invalid("a LIKE pattern must not end with its escape character"))
                                .regex()))
                .matcher(text)
                .matches();
    }
}
