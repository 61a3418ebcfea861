package dev.mullion.engine.value.routine;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import dev.mullion.engine.value.TextValues;
import dev.mullion.plan.Each;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A pattern of TO_CHAR and TO_NUMBER for numbers, with the symbols of the C locale. */
final class NumberPattern {
    private static final Pattern TOKEN = Pattern.compile("(?is)\"([^\"]*)\"|FM|MI|PL|SG|PR|TH|RN|EEEE|.");
    private static final Set<String> KEYWORDS =
            Set.of("9", "0", ".", "D", ",", "G", "S", "MI", "PL", "SG", "PR", "L", "TH");
    private static final Set<String> MISSING = Set.of("RN", "EEEE", "V", "B", "C");

    /** A keyword in upper case, or else none; and what was written. */
    private record Token(String key, String text) {}

    private final List<Token> tokens = new ArrayList<>();
    private boolean fills = true;

    /** The pattern's 9s and 0s before its point, and after it. */
    private final StringBuilder whole = new StringBuilder();

    private final StringBuilder fraction = new StringBuilder();

    NumberPattern(String pattern) {
        for (MatchResult token : TOKEN.matcher(pattern).results().toList()) {
            String word = token.group().toUpperCase(Locale.ROOT);
            if (MISSING.contains(word)) {
                throw RoutineCall.invalid(
                        word + " in a number's pattern is not supported; other letters go in double quotes");
            }
            if (word.equals("9") || word.equals("0")) {
                (has(".") ? fraction : whole).append(word);
            }
            if (word.equals("FM")) {
                fills = false;
            } else {
                tokens.add(new Token(
                        word.equals("D") ? "." : word.equals("G") ? "," : KEYWORDS.contains(word) ? word : "",
                        Objects.requireNonNullElse(token.group(1), token.group())));
            }
        }
    }

    String write(BigDecimal exact) {
        BigDecimal number = exact.setScale(fraction.length(), RoundingMode.HALF_UP);
        boolean negative = number.signum() < 0;
        String digits = digits(number.abs());
        int lastDigit = Math.max(Math.max(last("9"), last("0")), last("."));
        StringBuilder text = new StringBuilder();
        boolean begun = false;
        int place = 0;
        for (int index = 0; index < tokens.size(); index++) {
            Token token = tokens.get(index);
            boolean isDigit = token.key().equals("9") || token.key().equals("0");
            char digit = isDigit ? digits.charAt(place++) : ' ';
            if (!begun && (digit != ' ' || token.key().equals("."))) {
                text.append(leadingSign(negative, lastDigit));
                begun = true;
            }
            text.append(isDigit ? (digit == ' ' ? space() : String.valueOf(digit)) : symbol(token, number, begun));
            if (index == lastDigit) {
                text.append(
                        last("S") > lastDigit ? (negative ? "-" : "+") : has("PR") ? (negative ? ">" : space()) : "");
            }
        }
        return text.toString();
    }

    /** The number that a text in this pattern has. Only digits, a point and a sign count, as far as the pattern has room for them. */
    String read(String text) {
        String bare = text.replaceAll("[^0-9.]", "");
        int point = bare.contains(".") ? bare.indexOf('.') : bare.length();
        if (point > whole.length()
                || (point < bare.length() && !has("."))
                || text.matches("(?s).*\\p{L}.*")
                || !bare.matches("\\d+\\.?\\d*|\\.\\d+")) {
            throw RoutineCall.invalid(TextValues.shown(text) + " does not follow the pattern of TO_NUMBER");
        }
        return (text.contains("-") || (has("PR") && text.contains("<")) ? "-" : "")
                + bare.substring(0, Math.min(bare.length(), point + 1 + fraction.length()));
    }

    /** One character for each 9 and 0, which is a space where nothing is shown. */
    private String digits(BigDecimal number) {
        String before = number.toBigInteger().toString();
        String after = number.toPlainString().replaceFirst("^\\d+\\.?", "");
        if (fills) {
            before = before.equals("0") && has(".") ? "" : before;
        } else {
            int kept = Math.max(
                    fraction.lastIndexOf("0") + 1,
                    CharMatcher.is('0').trimTrailingFrom(after).length());
            before = before.equals("0") && kept > 0 ? "" : before;
            after = Strings.padEnd(after.substring(0, kept), fraction.length(), ' ');
        }
        if (before.length() > whole.length() && !before.equals("0")) {
            return "#".repeat(whole.length() + fraction.length());
        }
        int zeros = whole.indexOf("0") < 0 ? 0 : whole.length() - whole.indexOf("0");
        return (whole.isEmpty() ? "" : Strings.padStart(Strings.padStart(before, zeros, '0'), whole.length(), ' '))
                + after;
    }

    private String leadingSign(boolean negative, int lastDigit) {
        if (has("S")) {
            return last("S") > lastDigit ? "" : negative ? "-" : "+";
        }
        if (has("MI") || has("SG")) {
            return "";
        }
        return negative ? (has("PR") ? "<" : "-") : space();
    }

    private String symbol(Token token, BigDecimal number, boolean begun) {
        boolean negative = number.signum() < 0;
        return switch (token.key()) {
            case "." -> ".";
            case "," -> begun ? "," : space();
            case "MI" -> negative ? "-" : space();
            case "PL" -> negative ? space() : "+";
            case "SG" -> negative ? "-" : "+";
            case "L" -> " ";
            case "S", "PR" -> "";
            case "TH" ->
                negative || has(".")
                        ? ""
                        : ordinalSuffix(
                                number.toBigInteger()
                                        .mod(BigInteger.valueOf(100))
                                        .intValue(),
                                token.text());
            default -> token.text();
        };
    }

    private static String ordinalSuffix(int number, String written) {
        String suffix = number / 10 == 1 || number % 10 > 3
                ? "th"
                : List.of("th", "st", "nd", "rd").get(number % 10);
        return written.equals("th") ? suffix : suffix.toUpperCase(Locale.ROOT);
    }

    private String space() {
        return fills ? " " : "";
    }

    private boolean has(String key) {
        return last(key) >= 0;
    }

    private int last(String key) {
        return Each.map(tokens, Token::key).lastIndexOf(key);
    }
}
