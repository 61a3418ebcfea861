package dev.mullion.engine.value.routine;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.mullion.engine.value.Json;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions of regular expressions that follow PostgreSQL or Trino. Like the executor's, they take linear time. */
final class RegexRoutines {
    private static final Cache<List<Object>, Pattern> COMPILED =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(64).build();

    /** The groups of one match, the whole first, and where it lies. */
    private record Found(List<@Nullable String> groups, int start, int end) {
        @Nullable
        String group(long number) {
            if (number < 0 || number >= groups.size()) {
                throw RoutineCall.invalid("the pattern has no group " + number);
            }
            return groups.get((int) number);
        }

        /** Those in parentheses, or else the whole. */
        Json captured() {
            return RoutineCall.array(
                    groups.stream().skip(groups.size() > 1 ? 1 : 0).map(RoutineCall::string));
        }
    }

    private RegexRoutines() {}

    static void addTo(RoutineTable table) {
        table.add(
                "_POSTGRESQL_PATTERN",
                "(text, text)",
                Types.TEXT,
                call -> PostgreSqlRegex.of(call.text(0), call.text(1)).text());
        table.add(
                "REGEXP_MATCH",
                "(text, text [, text])",
                RoutineTable.TEXTS,
                call -> longest(call, 1, 2).findFirst().map(Found::captured).orElse(null));
        table.add(
                "_REGEXP_MATCHES",
                "(text, text [, text])",
                Types.array(RoutineTable.TEXTS),
                call -> RoutineCall.array(longest(call, 1, 2)
                        .limit(call.text(2, "").contains("g") ? Long.MAX_VALUE : 1)
                        .map(Found::captured)));
        table.add(
                "REGEXP_SPLIT_TO_ARRAY",
                "(text, text [, text])",
                RoutineTable.TEXTS,
                call -> split(call.text(0), longest(call, 1, 2), false));
        table.add("REGEXP_COUNT", "(text, text [, integer [, text]])", Types.INTEGER, call ->
                (int) longest(call, call.whole(2, 1), 3).count());
        table.add(
                "REGEXP_INSTR",
                "(text, text [, integer [, integer]])",
                Types.INTEGER,
                call -> position(call, longest(call, call.whole(2, 1), 4)).orElse(0));
        table.add(
                "_POSTGRESQL_SUBSTRING",
                "(text, text)",
                Types.TEXT,
                call -> longest(call, 1, 2)
                        .findFirst()
                        .map(found -> found.group(found.groups().size() > 1 ? 1 : 0))
                        .orElse(null));
        table.add(
                "_POSTGRESQL_SUBSTR",
                "(text, text, integer, integer, text, integer)",
                Types.TEXT,
                call -> longest(call, call.whole(2), 4)
                        .skip(call.whole(3) - 1)
                        .findFirst()
                        .map(found -> found.group(found.groups().size() > 1 ? call.whole(5) : 0))
                        .orElse(null));
        table.add(
                "_POSTGRESQL_REPLACE",
                "(text, text, text, integer, integer, text)",
                Types.TEXT,
                RegexRoutines::replaced);
        table.add("_TRINO_REPLACE", "(text, text, text)", Types.TEXT, call -> {
            try {
                return compiled(call.text(1), 0).matcher(call.text(0)).replaceAll(call.text(2));
            } catch (IndexOutOfBoundsException absent) {
                throw RoutineCall.invalid("the replacement names a group that the pattern lacks");
            }
        });
        table.add(
                "_TRINO_EXTRACT",
                "(text, text, integer)",
                Types.TEXT,
                call -> leftmost(call, 1)
                        .findFirst()
                        .map(found -> found.group(call.whole(2)))
                        .orElse(null));
        table.add(
                "REGEXP_EXTRACT_ALL",
                "(text, text [, integer])",
                RoutineTable.TEXTS,
                call -> RoutineCall.array(
                        leftmost(call, 1).map(found -> RoutineCall.string(found.group(call.whole(2, 0))))));
        table.add(
                "REGEXP_SPLIT",
                "(text, text)",
                RoutineTable.TEXTS,
                call -> split(call.text(0), leftmost(call, 1), true));
        table.add(
                "REGEXP_POSITION",
                "(text, text [, integer [, integer]])",
                Types.INTEGER,
                call -> position(call, leftmost(call, call.whole(2, 1))).orElse(-1));
    }

    /** PostgreSQL takes the longest match, or for a lazy pattern the shortest. */
    private static Stream<Found> longest(RoutineCall call, long start, int flags) {
        Pattern pattern = COMPILED.get(List.of(call.text(1), call.text(flags, "")), _key -> {
            PostgreSqlRegex regex = PostgreSqlRegex.of(call.text(1), call.text(flags, ""));
            if (regex.lazy() && regex.greedy()) {
                throw RoutineCall.invalid(
                        "a pattern with both greedy and lazy quantifiers is not supported, as PostgreSQL gives it a meaning of its own");
            }
            return compile(regex.text(), regex.lazy() ? 0 : Pattern.LONGEST_MATCH);
        });
        return matches(pattern, call.text(0), start);
    }

    private static Stream<Found> leftmost(RoutineCall call, long start) {
        return matches(compiled(call.text(1), 0), call.text(0), start);
    }

    private static Pattern compiled(String pattern, int flags) {
        return COMPILED.get(List.of(pattern, flags), _key -> compile(pattern, flags));
    }

    private static Pattern compile(String pattern, int flags) {
        try {
            return Pattern.compile(pattern, flags);
        } catch (PatternSyntaxException refused) {
            throw RoutineCall.invalid(
                    refused.getMessage() + "; patterns are RE2's, which has no look-around and no back references");
        }
    }

    /** From a position that counts code points from 1. */
    private static Stream<Found> matches(Pattern pattern, String text, long start) {
        if (start < 1) {
            throw RoutineCall.invalid("a search starts at position 1 or later, not " + start);
        }
        Matcher matcher = pattern.matcher(text);
        Function<Integer, Optional<Found>> from = at -> at <= text.length() && matcher.find(at)
                ? Optional.of(new Found(
                        IntStream.rangeClosed(0, matcher.groupCount())
                                .<@Nullable String>mapToObj(matcher::group)
                                .toList(),
                        matcher.start(),
                        matcher.end()))
                : Optional.empty();
        Optional<Found> first = start - 1 > text.codePointCount(0, text.length())
                ? Optional.empty()
                : from.apply(text.offsetByCodePoints(0, (int) start - 1));
        return Stream.iterate(
                        first,
                        Optional::isPresent,
                        last -> last.flatMap(found -> from.apply(found.end()
                                + (found.end() > found.start()
                                        ? 0
                                        : found.end() < text.length()
                                                ? Character.charCount(text.codePointAt(found.end()))
                                                : 1))))
                .flatMap(Optional::stream);
    }

    private static Optional<Integer> position(RoutineCall call, Stream<Found> matches) {
        return matches.skip(call.whole(3, 1) - 1)
                .findFirst()
                .map(found -> call.text(0).codePointCount(0, found.start()) + 1);
    }

    /** Unless all count, an empty match parts nothing at either end or just after another. */
    private static Json split(String text, Stream<Found> matches, boolean all) {
        List<Json> parts = new ArrayList<>();
        int from = 0;
        for (Found found : matches.toList()) {
            if (all || (found.start() < text.length() && found.end() > from)) {
                parts.add(RoutineCall.string(text.substring(from, found.start())));
                from = found.end();
            }
        }
        parts.add(RoutineCall.string(text.substring(from)));
        return new Json.Items(parts);
    }

    /** The operands after the replacement are where to start, which match to replace or 0 for all, and the flags. */
    private static String replaced(RoutineCall call) {
        String text = call.text(0);
        String replacement = call.text(2);
        Stream<Found> matches = longest(call, call.whole(3), 5);
        StringBuilder result = new StringBuilder();
        int from = 0;
        for (Found found :
                (call.whole(4) == 0 ? matches : matches.skip(call.whole(4) - 1).limit(1)).toList()) {
            result.append(text, from, found.start());
            from = found.end();
            int at = 0;
            while (at < replacement.length()) {
                int escape = replacement.charAt(at) == '\\' && at + 1 < replacement.length()
                        ? "&123456789\\".indexOf(replacement.charAt(at + 1))
                        : -1;
                if (escape < 0 || escape > 9) {
                    result.append(replacement.charAt(at));
                } else if (escape < found.groups().size()) {
                    result.append(Objects.requireNonNullElse(found.group(escape), ""));
                }
                at += escape < 0 ? 1 : 2;
            }
        }
        return result.append(text, from, text.length()).toString();
    }
}
