package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Where a window runs, and what goes with it, in both languages. */
class WindowPlacementTest {
    private static final Samples SAMPLES = new Samples();

    private static final String ROLLING = "ROLLING AVG(price) OVER 3 ROWS SORT t PER ticker AS avg3 (db.ticks)";
    private static final String WINDOWED = "SELECT ticker, t, AVG(price) OVER (PARTITION BY ticker ORDER BY t"
            + " ROWS BETWEEN 2 PRECEDING AND CURRENT ROW) AS avg3 FROM db.ticks";
    /** DuckDB averages decimals as doubles, so it is sent a sum and a count. */
    private static final String OVER =
            ".*(?i:AVG|SUM)\\(.* OVER \\(PARTITION BY .* ROWS BETWEEN 2 PRECEDING AND CURRENT ROW\\).*";

    private static final String ACME = "ACME 1 100, ACME 2 105, ACME 3 100, ACME 4 110";
    private static final String BOLT = "Bolt 1 10, Bolt 2 12.5, Bolt 3 15.6666666666666667";
    private static final String ALL = ACME + ", " + BOLT + ", acme 1 500";

    enum Language {
        SQL,
        ALGEBRA;

        /** The rolling average under a condition, which may be empty, in an order. */
        String query(String condition, String order) {
            if (this == SQL) {
                return "SELECT * FROM (" + WINDOWED + ") w" + (condition.isEmpty() ? "" : " WHERE " + condition)
                        + " ORDER BY " + order;
            }
            return "τ " + order + " (π ticker, t, avg3 ("
                    + (condition.isEmpty() ? ROLLING : "σ " + condition + " (" + ROLLING + ")") + "))";
        }

        String query(String condition) {
            return query(condition, "ticker, t");
        }

        String topTwo(String condition) {
            String sorted = query(condition, "avg3 DESC");
            return this == SQL ? sorted + " LIMIT 2" : "λ 2 (" + sorted + ")";
        }
    }

    @AfterAll
    static void close() {
        SAMPLES.close();
    }

    static Stream<Arguments> everywhere() {
        return TestDatabases.names().stream()
                .flatMap(name -> Stream.of(Language.values()).map(language -> Arguments.of(name, language)));
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aWindowIsPushedByDefaultExceptToMySql(String database, Language language) {
        Federation federation = SAMPLES.on(database, Map.of());
        if (database.matches("mysql|mariadb")) {
            assertThat(federation
                            .keeps(language.query(""), ALL, "windows: true")
                            .sent())
                    .doesNotContain("OVER");
        } else {
            assertThat(federation.pushes(language.query(""), ALL)).matches(OVER);
        }
        assertThat(federation.plan("never", language.query("t > 1")).sent()).doesNotContain("OVER", "WHERE", "ORDER");
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void theWindowsOptionDecides(String database, Language language) {
        assertThat(SAMPLES.on(database).pushes(language.query(""), ALL)).matches(OVER);
        assertThat(SAMPLES.on(database, Map.of("windows", false))
                        .keeps(language.query(""), ALL, "windows: false")
                        .sent())
                .doesNotContain("OVER");
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aFilterAboveAWindowStaysUnlessAllowed(String database, Language language) {
        String query = language.query("avg3 > 100");
        String rows = "ACME 2 105, ACME 4 110, acme 1 500";
        assertThat(SAMPLES.on(database)
                        .keeps(query, rows, "filter_above_window")
                        .sent())
                .matches(OVER)
                .doesNotContain("WHERE");
        assertThat(SAMPLES.on(database, Map.of("windows", true, "filter_above_window", true))
                        .pushes(query, rows))
                .matches(".*FROM \\(" + OVER + " WHERE .*");
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aFilterThatFixesTheKeyMovesBelow(String database, Language language) {
        Federation.Plan plan = SAMPLES.on(database).answers(language.query("ticker = 'ACME'"), ACME);
        assertThat(plan.rules()).contains("WINDOW-001");
        assertThat(plan.kept()).isEmpty();
        assertThat(plan.sent()).matches(OVER).matches(".* WHERE .*'ACME'.*");
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void theOtherConjunctsStayAbove(String database, Language language) {
        Federation.Plan plan = SAMPLES.on(database)
                .keeps(language.query("ticker = 'ACME' AND t = 4"), "ACME 4 110", "filter_above_window");
        assertThat(plan.rules()).contains("WINDOW-001");
        assertThat(plan.sent()).matches(OVER).matches(".* WHERE .*'ACME'.*").doesNotContain("= 4)");
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void anyFilterOnTheKeyAloneMovesBelow(String database, Language language) {
        for (String condition : List.of("ticker IN ('Bolt', 'bolt')", "ticker > 'B' AND ticker < 'a'")) {
            for (Federation federation :
                    List.of(SAMPLES.on(database), SAMPLES.on(database, Map.of("windows", false)))) {
                Federation.Plan plan = federation.answers(language.query(condition), BOLT);
                assertThat(plan.rules()).contains("WINDOW-002");
                assertThat(plan.sent()).matches(".* WHERE .*'B.*");
            }
        }
    }

    @ParameterizedTest
    @MethodSource("everywhere")
    void aSortAndLimitGoWithTheWindowButNotPastAKeptFilter(String database, Language language) {
        Federation federation = SAMPLES.on(database);
        assertThat(federation.pushes(language.topTwo(""), "acme 1 500, ACME 4 110"))
                .matches(OVER + "ORDER BY .*(LIMIT|FETCH).*");
        assertThat(federation
                        .keeps(language.topTwo("avg3 < 200"), "ACME 4 110, ACME 2 105", "filter_above_window")
                        .sent())
                .matches(OVER)
                .doesNotContain("LIMIT", "FETCH");
    }

    @Test
    void aWideFrameThatPostgreSqlRecomputesStaysUnlessForced() {
        Federation federation = SAMPLES.on("postgresql");
        String query = "SELECT %s OVER (ORDER BY t ROWS %s PRECEDING) FROM db.ticks WHERE ticker = 'ACME' ORDER BY t";
        BinaryOperator<String> window =
                (call, rows) -> query.replaceFirst("%s", call).replace("%s", rows);
        Map.of(
                        "MAX(price)",
                        "100, 110, 110, 130",
                        "MIN(price)",
                        "100, 100, 90, 90",
                        "SUM(CAST(price AS DOUBLE))",
                        "100, 210, 300, 430")
                .forEach((call, rows) -> {
                    assertThat(federation
                                    .keeps(window.apply(call, "100"), rows, "recomputes")
                                    .sent())
                            .doesNotContain("OVER");
                    assertThat(federation
                                    .plan("always", window.apply(call, "100"))
                                    .sent())
                            .contains("100 PRECEDING");
                    assertThat(federation.pushes(window.apply(call, "99"), rows))
                            .contains("99 PRECEDING");
                    assertThat(federation.pushes(window.apply(call, "UNBOUNDED"), rows))
                            .contains("UNBOUNDED PRECEDING");
                });
        assertThat(federation.pushes(window.apply("SUM(price)", "1000"), "100, 210, 300, 430"))
                .contains("1000 PRECEDING");
    }

    @Test
    void aWindowOverAJoinOfTwoSourcesRunsHere() {
        TestDatabase holdings = TestDatabases.create("sqlite");
        holdings.createTable(
                "holdings", "ticker VARCHAR(10), shares INTEGER", "('ACME', 2), ('Bolt', 10), ('bolt', 99)");
        try (Federation federation =
                new Federation(SAMPLES.database("postgresql").config("pg"), holdings.config("lite"))) {
            String rows = "ACME 200, ACME 420, ACME 400, ACME 440, Bolt 100, Bolt 250, Bolt 370";
            for (String query : List.of(
                    "SELECT k.ticker, SUM(price * shares) OVER (PARTITION BY k.ticker ORDER BY t ROWS 1 PRECEDING)"
                            + " FROM pg.ticks k JOIN lite.holdings h ON h.ticker = k.ticker ORDER BY k.ticker, t",
                    "π ticker, worth (τ ticker, t (ROLLING SUM(price * shares) OVER 2 ROWS SORT t PER ticker AS worth (pg.ticks ⋈ lite.holdings)))")) {
                assertThat(federation.answers(query, rows).remote())
                        .hasSize(2)
                        .noneMatch(text -> text.contains("OVER"));
            }
        }
    }
}
