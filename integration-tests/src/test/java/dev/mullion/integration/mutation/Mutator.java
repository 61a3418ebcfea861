package dev.mullion.integration.mutation;

import dev.mullion.engine.language.bind.FunctionNames;
import dev.mullion.engine.language.function.Compatibility;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Makes one damaged statement from a seed number. Most changes swap a token for another of its kind, so that the
 * statement gets past the parser and tries the later stages.
 */
final class Mutator {
    private static final Pattern TOKEN =
            Pattern.compile("(?s)(?:'[^']*'|\\d+(?:\\.\\d+)?(?:e\\d+)?|\\w+|->>|->|:=|::|<>|!=|<=|>=|\\|\\||\\S)\\s*");

    private static final List<String> NUMBERS = words("""
            0 1 2 -1 0.0 0.5 1e0 1e308 1e-320 38 39 1000 2147483647 2147483648 -2147483648 9223372036854775807
            9223372036854775808 99999999999999999999999999999999999999 0.00000000000000000000000000000000000001 NULL""");

    private static final List<String> TEXTS = Stream.concat(words("""
                    '' 'a' '%' '_' '\\' '(' '[' '''' '"' '😀' '1' '-1' '1e999' 'NaN' 'infinity' '-infinity' 'true' '0001-01-01'
                    '9999-12-31' '2026-02-30' '24:00' 'year' 'week' 'epoch' '0s' '-5m' '1mo' '9999999999y' '$' '$[-1]' '{}'
                    '%f%j' 'UTC' '+18:00' NULL""").stream(), Stream.of("'\0'", "'\ud800'", "' \n'"))
            .toList();

    private static final List<String> VALUES = words("id ticker t price qty name sector tags client NULL TRUE");
    private static final List<String> AGGREGATES = words("""
            COUNT SUM AVG MIN MAX STDDEV VAR_POP MEDIAN ARRAY_AGG STRING_AGG ANY_VALUE BOOL_OR ARGMAX GROUPING RANK
            ROW_NUMBER CUME_DIST NTILE LAG LEAD FIRST_VALUE LAST_VALUE NTH_VALUE COUNT_IF COLLECT""");
    private static final List<String> SCALARS = List.copyOf(FunctionNames.scalar(Compatibility.MULLION));

    /** Tokens that may stand in each other's place. */
    private static final List<List<String>> FAMILIES = List.of(
            VALUES,
            AGGREGATES,
            words("duck lite h2"),
            words("+ - / % ||"),
            words("= <> < <= > >= LIKE AND OR"),
            words("BOOLEAN INTEGER BIGINT REAL DOUBLE VARCHAR VARBINARY DATE TIME TIMESTAMP TIMESTAMPTZ JSON INTERVAL"),
            words("LEFT RIGHT FULL INNER CROSS NATURAL SEMI ANTI"),
            words("UNION INTERSECT EXCEPT"),
            words("ROWS RANGE GROUPS"),
            words("PRECEDING FOLLOWING"),
            words("ASC DESC"),
            words("ALL ANY DISTINCT"),
            words("∪ ⊎ ∩ − × ⋈"),
            words("σ π τ γ δ λ μ ρ"),
            SCALARS);

    private final List<List<String>> seeds;

    Mutator(List<String> statements) {
        this.seeds = statements.stream()
                .map(statement -> TOKEN.matcher(statement)
                        .results()
                        .map(MatchResult::group)
                        .toList())
                .toList();
    }

    String statement(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        List<String> tokens = new ArrayList<>(pick(seeds, random));
        for (int changes = 1 + random.nextInt(2) * random.nextInt(3); changes > 0 && tokens.size() > 1; changes--) {
            change(tokens, random);
        }
        return String.join("", tokens);
    }

    private void change(List<String> tokens, SplittableRandom random) {
        int at = random.nextInt(tokens.size());
        switch (random.nextInt(30)) {
            case 0 -> tokens.remove(at);
            case 1 -> tokens.add(at, pick(pick(seeds, random), random) + " ");
            case 2 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
            case 3 ->
                tokens.subList(at, Math.min(tokens.size(), at + 1 + random.nextInt(6)))
                        .clear();
            case 4 -> tokens.add(at, Character.toString(random.nextInt(random.nextBoolean() ? 128 : 0x2300)));
            case 5, 6, 7, 8, 9, 10, 11, 12, 13, 14 -> graft(tokens, at, random);
            default -> replace(tokens, at, random);
        }
    }

    /** Replaces the first token from this place on that has others of its kind. */
    private static void replace(List<String> tokens, int from, SplittableRandom random) {
        for (int step = 0; step < tokens.size(); step++) {
            int at = (from + step) % tokens.size();
            String token = tokens.get(at).strip();
            List<String> family = family(token);
            if (!family.isEmpty()) {
                tokens.set(at, tokens.get(at).replace(token, pick(family, random)));
                return;
            }
        }
    }

    private static List<String> family(String token) {
        if (token.matches("\\d.*")) {
            return NUMBERS;
        }
        if (token.startsWith("'")) {
            return TEXTS;
        }
        return FAMILIES.stream()
                .filter(each -> each.contains(token))
                .findFirst()
                .orElse(List.of());
    }

    /** Puts a constant, or a call or subquery of another statement, in the place of the next column or number. */
    private void graft(List<String> tokens, int from, SplittableRandom random) {
        IntStream.range(from, tokens.size())
                .filter(at -> VALUES.contains(tokens.get(at).strip())
                        || tokens.get(at).matches("\\d.*"))
                .findFirst()
                .ifPresent(at -> tokens.set(at, operand(random) + " "));
    }

    private String operand(SplittableRandom random) {
        List<String> donor = pick(seeds, random);
        List<Integer> openings = IntStream.range(1, donor.size())
                .filter(at -> donor.get(at).startsWith("("))
                .boxed()
                .toList();
        if (openings.isEmpty() || random.nextInt(3) == 0) {
            return pick(random.nextBoolean() ? NUMBERS : TEXTS, random);
        }
        int start = pick(openings, random);
        int end = start;
        int depth = 0;
        do {
            String token = donor.get(end++);
            depth += token.startsWith("(") ? 1 : token.startsWith(")") ? -1 : 0;
        } while (depth > 0);
        boolean call = donor.get(start - 1).matches("\\w+");
        return String.join("", donor.subList(call ? start - 1 : start, end));
    }

    private static <T> T pick(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static List<String> words(String text) {
        return List.of(text.split("\\s+", -1));
    }
}
