package dev.mullion.integration.differential.reference;

import dev.mullion.integration.differential.model.Operation;
import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The functions of text, by code point, on operands that are neither null nor faulty. */
final class Texts {
    private Texts() {}

    static Object apply(Operation operation, List<Object> operands) {
        String text = (String) operands.get(0);
        int length = length(text);
        Object second = operands.size() > 1 ? operands.get(1) : " ";
        long number = second instanceof BigDecimal exact ? exact.longValueExact() : 0;
        String other = second.toString();
        return switch (operation) {
            case CONCAT -> text + other;
            case LENGTH -> BigDecimal.valueOf(length);
            case UPPER -> text(text.codePoints().map(Character::toUpperCase));
            case LOWER -> lower(text);
            case SUBSTRING -> {
                long count = ((BigDecimal) operands.get(2)).longValueExact();
                yield count < 0 ? Fault.INVALID : slice(text, number - 1, number - 1 + count);
            }
            case LEFT -> slice(text, 0, number < 0 ? length + number : number);
            case RIGHT -> slice(text, number < 0 ? -number : length - number, length);
            case TRIM -> reverse(strip(reverse(strip(text, other)), other));
            case LTRIM -> strip(text, other);
            case RTRIM -> reverse(strip(reverse(text), other));
            case REPLACE -> other.isEmpty() ? text : text.replace(other, (String) operands.get(2));
            case POSITION ->
                BigDecimal.valueOf(text.contains(other) ? text.codePointCount(0, text.indexOf(other)) + 1 : 0);
            case REVERSE -> reverse(text);
            case LPAD -> slice("*é".repeat((int) number), 0, number - length) + slice(text, 0, number);
            case LIKE -> like(text, other, -1);
            case LIKE_ESCAPED -> like(text, other, '!');
            case REGEXP_LIKE -> Pattern.compile(other).matcher(text).find();
            case REGEXP_REPLACE -> text.replaceAll(other, "-");
            case ILIKE -> like(lower(text), lower(other), -1);
            default -> throw new IllegalArgumentException("not a function of text: " + operation);
        };
    }

    private static boolean like(String text, String pattern, int escape) {
        if (pattern.isEmpty()) {
            return text.isEmpty();
        }
        int first = pattern.codePointAt(0);
        if (first == '%') {
            return like(text, rest(pattern), escape) || (!text.isEmpty() && like(rest(text), pattern, escape));
        }
        String wanted = first == escape ? rest(pattern) : pattern;
        return !text.isEmpty()
                && (first == '_' || text.codePointAt(0) == wanted.codePointAt(0))
                && like(rest(text), rest(wanted), escape);
    }

    private static String rest(String text) {
        return text.substring(text.offsetByCodePoints(0, 1));
    }

    private static String slice(String text, long from, long to) {
        long start = Math.max(0, from);
        return text(text.codePoints().skip(start).limit(Math.max(0, to - start)));
    }

    private static String strip(String text, String characters) {
        return text(text.codePoints().dropWhile(each -> characters.indexOf(each) >= 0));
    }

    private static String reverse(String text) {
        return new StringBuilder(text).reverse().toString();
    }

    private static String lower(String text) {
        return text(text.codePoints().map(Character::toLowerCase));
    }

    private static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    private static String text(IntStream codePoints) {
        return codePoints.mapToObj(Character::toString).collect(Collectors.joining());
    }
}
