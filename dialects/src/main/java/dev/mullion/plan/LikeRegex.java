package dev.mullion.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A LIKE pattern as a regular expression, for Java and PCRE. Each stretch between two {@code %} keeps the first place where it
 * fits, which is as good as any, so no pattern takes exponential time.
 *
 * @param prefix the expression for the text that every match starts with; empty if there is none
 */
public record LikeRegex(String regex, String prefix) {
    /** Empty if the pattern ends with its escape character. An empty escape is none. */
    public static Optional<LikeRegex> of(String pattern, String escape) {
        List<String> stretches = new ArrayList<>();
        StringBuilder stretch = new StringBuilder();
        String prefix = null;
        boolean escaped = false;
        for (int point : pattern.codePoints().toArray()) {
            String character = Character.toString(point);
            boolean escapes = !escaped && character.equals(escape);
            if (!escaped && !escapes && (point == '%' || point == '_')) {
                prefix = prefix == null ? stretch.toString() : prefix;
                if (point == '_') {
                    stretch.append('.');
                } else {
                    stretches.add(stretches.isEmpty() ? stretch.toString() : "(?>.*?" + stretch + ")");
                    stretch.setLength(0);
                }
            } else if (!escapes) {
                stretch.append("\\^$.|?*+()[]{}".contains(character) ? "\\" : "")
                        .append(character);
            }
            escaped = escapes;
        }
        String regex = "(?s)^" + String.join("", stretches) + (stretches.isEmpty() ? "" : ".*") + stretch + "\\z";
        return escaped
                ? Optional.empty()
                : Optional.of(new LikeRegex(regex, prefix == null ? stretch.toString() : prefix));
    }
}
