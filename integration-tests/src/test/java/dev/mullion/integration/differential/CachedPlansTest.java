package dev.mullion.integration.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import dev.mullion.engine.language.parse.QueryShape;
import dev.mullion.integration.differential.generate.Dice;
import dev.mullion.integration.differential.reference.Answer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Runs each generated query, and then the same text with other literals, with the plan cache and without it. The new
 * literals are chosen to change a comparison's type, its form or its equality with another. Set {@code cached.count}
 * for a longer run.
 */
class CachedPlansTest {
    private static final int COUNT = Integer.getInteger("cached.count", 40);
    private static final int VARIANTS = 5;
    private static final Pattern LIFTED = Pattern.compile("\"lifted\":[1-9]");

    private static final List<String> NUMBERS = List.of(
            "0",
            "1",
            "1",
            "2",
            "2",
            "3",
            "5",
            "7",
            "2.0",
            "2.5",
            "0.10",
            "1.005",
            "2147483647",
            "2147483648",
            "99999999999.5");

    private static final List<String> TEXTS = List.of(
            "",
            "a",
            "a",
            "A",
            "ant",
            "Bee",
            "x ",
            "é",
            "'",
            "\\",
            "\0",
            "1",
            "2.5",
            "NaN",
            "2024-02-29",
            "2024-03-31 01:30:00",
            "2024-01-01 00:00:00.000001",
            "infinity");

    private int hitsWithOtherLiterals;

    @Test
    void otherLiteralsGiveTheAnswerOfAFreshPlan() {
        String database = System.getProperty("cached.database", "duckdb");
        Target target = Target.all().stream()
                .filter(each -> each.name().equals(database))
                .findFirst()
                .orElseThrow();
        try (Bench bench = new Bench(target)) {
            int done = 0;
            for (long seed = -COUNT; done < COUNT; seed++) {
                Case each = Case.of(seed);
                Bench.Setting setting = Bench.settingOf(seed);
                String text = each.query().text(setting.source());
                // A query whose answer is open may give another one each time.
                if (each.answer() instanceof Answer.Rows && text.contains("WHERE") && isLifted(bench, text, setting)) {
                    compareVariants(bench, text, setting, new Dice(seed));
                    done++;
                }
            }
        }
        System.out.println(COUNT * VARIANTS + " variants, " + hitsWithOtherLiterals + " of them from the plan cache");
        assertThat(hitsWithOtherLiterals).isGreaterThan(COUNT / 2);
    }

    private static boolean isLifted(Bench bench, String text, Bench.Setting setting) {
        bench.run(text, setting);
        return isServed(bench, text, setting);
    }

    /** Whether the cache has a plan for the text that would serve other literals too. */
    private static boolean isServed(Bench bench, String text, Bench.Setting setting) {
        return LIFTED.matcher(
                        bench.run("EXPLAIN (FORMAT JSON) " + text, setting).toString())
                .find();
    }

    private void compareVariants(Bench bench, String text, Bench.Setting setting, Dice dice) {
        QueryShape shape = QueryShape.of(text).orElseThrow();
        for (int number = 0; number < VARIANTS; number++) {
            String variant = variant(shape, dice);
            hitsWithOtherLiterals += !variant.equals(text) && isServed(bench, variant, setting) ? 1 : 0;
            Object cached = comparable(bench.run(variant, setting));
            assertThat(cached)
                    .as("%s%nafter others like %s", variant, text)
                    .isEqualTo(comparable(bench.run("SET plan_cache = 'off'; " + variant, setting)));
        }
    }

    /** Mostly the literals of comparisons change, since a change to any other needs a plan of its own. */
    private static String variant(QueryShape shape, Dice dice) {
        StringBuilder text = new StringBuilder(shape.pieces().get(0));
        for (int index = 0; index < shape.literals().size(); index++) {
            QueryShape.Literal literal = shape.literals().get(index);
            boolean compared =
                    shape.pieces().get(2 * index).matches("(?s).*\\w\"? ([=<>]+|IN|BETWEEN) \\(?(DATE |TIMESTAMP )?");
            // With another step or bound, a recursion might never end.
            boolean endsRecursion = shape.pieces().get(2 * index).matches("(?s).*depth [+<] ");
            String value = !endsRecursion && dice.chance(compared ? 60 : 3)
                    ? dice.among(literal.number() ? NUMBERS : TEXTS)
                    : literal.text();
            text.append(literal.number() ? value : "'" + value.replace("'", "''") + "'");
            text.append(shape.pieces().get(2 * index + 2));
        }
        return text.toString();
    }

    /** Which bad value a run meets first is left open. */
    private static Object comparable(Outcome outcome) {
        if (outcome instanceof Outcome.Failed failed) {
            return failed.isAboutValue() ? "a bad value" : failed;
        }
        return HashMultiset.create(((Outcome.Gave) outcome)
                .rows().stream()
                        .map(row -> row.stream().map(CachedPlansTest::steady).toList())
                        .toList());
    }

    /** The last digits of a floating-point aggregate follow the order in which its rows happened to arrive. */
    private static Object steady(Object value) {
        return value instanceof Double number ? String.format(Locale.ROOT, "%.8e", number) : value;
    }
}
