package dev.mullion.engine.language.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.session.Engine;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Runs the {@code .cases} files: a title after {@code #}, a query, {@code ----}, and the rows or the error. */
class SqlCasesTest {
    private static final Engine ENGINE = Fixtures.openEngine();

    private static final int DAMAGED_QUERIES = 3_000;

    private record Case(String title, String query, String answer) {}

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    @TestFactory
    Stream<DynamicTest> cases() {
        return all().stream()
                .map(each -> DynamicTest.dynamicTest(
                        each.title(),
                        () -> assertThat(Fixtures.answer(ENGINE, each.query()))
                                .as(each.query())
                                .isEqualTo(each.answer())));
    }

    @Test
    void damagedQueriesBindOrFailAtAPosition() {
        List<List<String>> queries =
                all().stream().map(each -> words(each.query())).toList();
        Random random = new Random(7);
        int bound = 0;
        for (int round = 0; round < DAMAGED_QUERIES; round++) {
            List<String> words = new ArrayList<>(queries.get(random.nextInt(queries.size())));
            List<String> donor = queries.get(random.nextInt(queries.size()));
            words.set(random.nextInt(words.size()), donor.get(random.nextInt(donor.size())));
            String sql = String.join(" ", words);
            Throwable failure = catchThrowable(() -> Fixtures.bind("(" + sql + "\n)"));
            if (failure == null) {
                bound++;
            } else {
                assertThat(failure).as(sql).isInstanceOf(MullionException.class).hasMessageContaining("] line ");
            }
        }
        assertThat(bound).isGreaterThan(DAMAGED_QUERIES / 20);
    }

    private static List<String> words(String query) {
        return Pattern.compile("'[^']*'|[\\w.]+|[<>=|]+|\\S")
                .matcher(query)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    private static List<Case> all() {
        List<Case> cases = new ArrayList<>();
        for (String file : List.of("select", "joins", "groups", "windows", "subqueries")) {
            for (String text : read(file + ".cases").split("\n\n", -1)) {
                String[] titled = text.strip().split("\n", 2);
                String[] parts = titled[1].split("\n----\n", 2);
                cases.add(new Case(file + " " + titled[0], parts[0], parts[1]));
            }
        }
        return cases;
    }

    private static String read(String name) {
        try (InputStream file = SqlCasesTest.class.getResourceAsStream(name)) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
