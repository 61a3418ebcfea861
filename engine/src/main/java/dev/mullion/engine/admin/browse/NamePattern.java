package dev.mullion.engine.admin.browse;

import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** JDBC's patterns for names: {@code %}, {@code _} and a backslash to escape. Null matches all; empty, only empty. */
public final class NamePattern {
    private NamePattern() {}

    /**
     * The names that match, sorted. As in queries, case is ignored when nothing matches exactly: the driver tells tools
     * that names are stored in upper case, and some act on that.
     */
    public static List<String> select(@Nullable String pattern, Collection<String> names) {
        if (pattern == null || pattern.equals("%")) {
            return names.stream().sorted().toList();
        }
        String regex = regex(pattern);
        List<String> exact = matching(Pattern.compile(regex, Pattern.DOTALL), names);
        return exact.isEmpty()
                ? matching(
                        Pattern.compile(regex, Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE), names)
                : exact;
    }

    /** The pattern that matches this name. */
    public static String only(String name) {
        return name.replaceAll("[\\\\%_]", "\\\\$0");
    }

    private static List<String> matching(Pattern pattern, Collection<String> names) {
        return names.stream().filter(pattern.asMatchPredicate()).sorted().toList();
    }

    /** Each part between two {@code %} takes its first match for good, so matching never backtracks far. */
    private static String regex(String pattern) {
        StringBuilder regex = new StringBuilder("(?>");
        boolean escaped = false;
        for (int character : pattern.codePoints().toArray()) {
            if (escaped || (character != '\\' && character != '%' && character != '_')) {
                regex.append("\\x{").append(Integer.toHexString(character)).append('}');
            } else if (character != '\\') {
                regex.append(character == '%' ? ")(?>.*?" : ".");
            }
            escaped = !escaped && character == '\\';
        }
        return regex.append(escaped ? "\\\\" : "").append("\\z)").toString();
    }
}
