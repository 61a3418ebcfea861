package dev.mullion.engine.admin.browse;

import dev.mullion.plan.LikeRegex;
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
        // A last backslash stands for itself.
        String regex = LikeRegex.of(pattern, "\\")
                .or(() -> LikeRegex.of(pattern + "\\", "\\"))
                .orElseThrow()
                .regex();
        List<String> exact = matching(Pattern.compile(regex), names);
        return exact.isEmpty()
                ? matching(Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE), names)
                : exact;
    }

    /** The pattern that matches this name. */
    public static String only(String name) {
        return name.replaceAll("[\\\\%_]", "\\\\$0");
    }

    private static List<String> matching(Pattern pattern, Collection<String> names) {
        return names.stream().filter(pattern.asMatchPredicate()).sorted().toList();
    }
}
