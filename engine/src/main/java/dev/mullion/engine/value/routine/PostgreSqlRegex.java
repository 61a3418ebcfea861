package dev.mullion.engine.value.routine;

import dev.mullion.engine.value.TextValues;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of PostgreSQL's regular expressions, in RE2's syntax.
 *
 * @param greedy whether it has a quantifier that takes all it can
 * @param lazy whether it has one that takes the least
 */
record PostgreSqlRegex(String text, boolean greedy, boolean lazy) {
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\\\.|\\[\\^?+]?+(?:\\[:\\w+:]|\\\\.|[^]])*+]|\\(\\?|([*+?]|\\{\\d+,\\d*})(\\?)?|\\{\\d+}\\??|.");
    private static final Pattern IN_CLASS = Pattern.compile("(?s)\\[:\\w+:]|\\\\.");
    private static final String WORD = "\\pL\\pN_";

    /** What stands for these in a bracket expression. */
    private static final Map<String, String> MEMBERS = Map.of(
            "\\w",
            WORD,
            "[:word:]",
            WORD,
            "[:alpha:]",
            "\\pL",
            "[:alnum:]",
            "\\pL\\pN",
            "[:upper:]",
            "\\p{Lu}",
            "[:lower:]",
            "\\p{Ll}",
            "\\s",
            "\\s\\v",
            "\\b",
            "\\x08",
            "\\B",
            "\\\\");

    private static final Map<String, String> ESCAPES =
            Map.of("\\y", "\\b", "\\Y", "\\B", "\\Z", "\\z", "\\W", "[^" + WORD + "]");

    static PostgreSqlRegex of(String pattern, String flags) {
        if (!flags.matches("[cginms]*")) {
            throw RoutineCall.invalid(
                    "a regular expression takes the flags c, g, i, m, n and s, not " + TextValues.shown(flags));
        }
        boolean byLines = Math.max(flags.lastIndexOf('n'), flags.lastIndexOf('m')) > flags.lastIndexOf('s');
        StringBuilder text = new StringBuilder(flags.lastIndexOf('i') > flags.lastIndexOf('c') ? "(?i" : "(?")
                .append(byLines ? "m)" : "s)");
        boolean greedy = false;
        boolean lazy = false;
        List<MatchResult> tokens = TOKEN.matcher(pattern).results().toList();
        for (MatchResult token : tokens) {
            greedy |= token.group(1) != null && token.group(2) == null;
            lazy |= token.group(2) != null;
            text.append(translated(token.group(), pattern, token, byLines));
        }
        return new PostgreSqlRegex(text.toString(), greedy, lazy);
    }

    private static String translated(String token, String pattern, MatchResult place, boolean byLines) {
        if (token.length() > 1 && token.startsWith("[")) {
            String members = IN_CLASS.matcher(token)
                    .replaceAll(
                            member -> Matcher.quoteReplacement(MEMBERS.getOrDefault(member.group(), member.group())));
            return byLines && token.startsWith("[^")
                    ? members.substring(0, members.length() - 1).replaceFirst("-$", "\\\\-") + "\\n]"
                    : members;
        }
        if (token.equals("\\m") || token.equals("\\M")) {
            // Beside a letter, an edge of a word can be only its start, or only its end.
            boolean beside = token.equals("\\m")
                    ? pattern.substring(place.end()).matches("(?s)(?:\\(|\\?:)*(?:\\w|\\\\[wd]|\\[\\w).*")
                    : pattern.substring(0, place.start()).matches("(?s).*[\\w\\]}][+)]*");
            if (!beside) {
                throw RoutineCall.invalid(token + " is supported only beside a letter; use \\y");
            }
            return "\\b";
        }
        return MEMBERS.containsKey(token) ? "[" + MEMBERS.get(token) + "]" : ESCAPES.getOrDefault(token, token);
    }
}
