package dev.mullion.engine.language.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.Position;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.ResultColumn;
import dev.mullion.engine.session.Settings;
import dev.mullion.plan.type.Values;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs each operator of the algebra over inline tables. A result is written as its labels, then its rows. */
class AlgebraTest {
    private static final Engine ENGINE = new Engine(List.of(), Limits.defaults(), Settings.DEFAULTS);

    private static final String TABLES = """
            MonthlyRevenue := [
            | region | month | revenue |
            |--------|-------|---------|
            | East   | 1     | 100     |
            | East   | 2     | 120     |
            | East   | 3     | 90      |
            | West   | 1     | 80      |
            | West   | 2     | 95      |
            ];
            T := [
            | k | date | value |
            | b | 2    | 7     |
            | a | 1    |       |
            | b | 1    | 3     |
            | a | 1    | 5     |
            | b | 2    | 1     |
            ];
            Names := [
            | k | name |
            | a | Ann  |
            | c | Cy   |
            ];
            Lists := [
            | id | items  |
            | 2  | [7, 8] |
            | 3  | []     |
            | 1  | [9]    |
            ];
            """;

    private static final String RUNNING =
            "query { ROLLING SUM(revenue) OVER ALL ROWS SORT month ASC PER region AS running (MonthlyRevenue) };";

    @AfterAll
    static void close() {
        ENGINE.close();
    }

    @Test
    void aRunningTotalComesOutInPerThenSortOrder() {
        assertThat(run(RUNNING))
                .containsExactly(
                        "region month revenue running",
                        "East 1 100 100",
                        "East 2 120 220",
                        "East 3 90 310",
                        "West 1 80 80",
                        "West 2 95 175");
    }

    @Test
    void itsPlanShowsOnlyWhatWasWritten() {
        assertThat(run("EXPLAIN " + RUNNING).stream().skip(1))
                .containsExactly(
                        "ROLLING SUM(revenue) OVER ALL ROWS SORT month↑ PER region AS running  ~5 rows",
                        "└─ Scan MonthlyRevenue  ~5 rows");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '§', textBlock = """
            query { σ k = "b" (T) } ==> k date value / b 2 7 / b 1 3 / b 2 1
            π value / 2 → half, date+1, K (λ 1, 3 (T)) ==> half date+1 K / - 2 a / 1.5 2 b / 2.5 2 a
            PROJECT *, 1 -> one (Names) ==> k name one / a Ann 1 / c Cy 1
            π N.k (RENAME N (k -> name, name -> k) (Names)) ==> k / Ann / Cy
            π value (τ date DESC, k (T)) ==> value / 7 / 1 / - / 5 / 3
            π value (LIMIT 2 (SORT value DESC NULLS FIRST (T))) ==> value / - / 7
            λ 0 (T) ==> k date value
            τ k (γ k, COUNT(value) -> n, AVG(value), ARGMAX(value, date) -> at (σ value < 7 (T))) ==> k n AVG(value) at / a 1 5 1 / b 2 2 1
            GROUP "all" -> label, COUNT(*) -> n (σ false (T)) ==> label n / all 0
            γ COLLECT(value) -> all (T) ==> all / [1,3,5,7]
            τ k, date (δ (π k, date (T))) ==> k date / a 1 / b 1 / b 2
            μ items WITH ORDINALITY n (Lists) ==> id items n / 2 7 1 / 2 8 2 / 1 9 1
            τ value (T ⋈ Names) ==> k date value name / a 1 5 Ann / a 1 - Ann
            τ value (π value, name (T LEFT JOIN Names ON T.k = Names.k)) ==> value name / 1 - / 3 - / 5 Ann / 7 - / - Ann
            τ name, value (π name, value (π k, value (T) RIGHT JOIN Names ON T.k = Names.k)) ==> name value / Ann 5 / Ann - / Cy -
            γ COUNT(*) -> n (T FULL JOIN Names ON T.k = Names.k) ==> n / 6
            query { Names SEMI JOIN T ON T.k = Names.k } ==> k name / a Ann
            query { Names ANTI JOIN T ON T.k = Names.k } ==> k name / c Cy
            γ COUNT(*) -> n (T × Names CROSS Lists) ==> n / 30
            τ k (π k (T) ∪ π k (Names)) ==> k / a / b / c
            γ COUNT(*) -> n (π k (T) ⊎ π k (Names) ⊎ π name (Names)) ==> n / 9
            π k (T) ∩ π k (Names) ==> k / a
            π k (T) − π k (Names) ==> k / b
            TOP 2 value DESC (T) ==> k date value / b 2 7 / a 1 5
            TOP 1 date DESC PER k (T) ==> k date value / a 1 - / b 2 7
            π value, r (WINDOW ROW_NUMBER SORT date AS r (T)) ==> value r / - 1 / 3 2 / 5 3 / 7 4 / 1 5
            π value, r (WINDOW RANK() τ date AS r (T)) ==> value r / - 1 / 3 1 / 5 1 / 7 4 / 1 4
            π r (WINDOW DENSE_RANK SORT date DESC AS r (T)) ==> r / 1 / 1 / 2 / 2 / 2
            π r (WINDOW PERCENT_RANK SORT date AS r (T)) ==> r / 0.0 / 0.0 / 0.0 / 0.75 / 0.75
            π r (WINDOW CUME_DIST SORT date AS r (T)) ==> r / 0.6 / 0.6 / 0.6 / 1.0 / 1.0
            π r (WINDOW NTILE(2) SORT date AS r (T)) ==> r / 1 / 1 / 1 / 2 / 2
            π r (WINDOW LAG(value, 1, 0) SORT date PER k AS r (T)) ==> r / 0 / - / 0 / 3 / 7
            π r (WINDOW LEAD(value) SORT date PER k AS r (T)) ==> r / 5 / - / 7 / 1 / -
            π r (WINDOW FIRST_VALUE(value) IGNORE NULLS SORT date PER k AS r (T)) ==> r / 5 / 5 / 3 / 3 / 3
            π r (WINDOW LAST_VALUE(value) SORT date PER k AS r (T)) ==> r / 5 / 5 / 1 / 1 / 1
            π avg2 (ROLLING AVG(revenue) OVER 2 ROWS τ month ASC PER region AS avg2 (MonthlyRevenue)) ==> avg2 / 100 / 110 / 105 / 80 / 87.5
            π r (ROLLING SUM(value) OVER ALL ROWS SORT date AS r (T)) ==> r / - / 3 / 8 / 15 / 16
            π r (ROLLING COUNT(value) OVER 3 ROWS SORT date AS r (T)) ==> r / 1 / 2 / 3 / 3 / 3
            π r (ROLLING COUNT(*) OVER 1 ROWS SORT date AS r (T)) ==> r / 1 / 1 / 1 / 1 / 1
            π r (ROLLING MIN(value * 2) OVER 2 ROWS SORT -date PER upper(k) AS r (T)) ==> r / - / 10 / 14 / 2 / 2
            π hi, n (ROLLING SUM(hi) OVER 2 ROWS SORT k AS n (ROLLING MAX(value) OVER 2 ROWS SORT date AS hi (T))) ==> hi n / - - / 5 5 / 3 8 / 7 10 / 7 14
            T := { σ value > 1 (T) }; T := { π value + 1 -> value (T) }; query { T } ==> value / 8 / 4 / 6
            SELECT max(half), max(value / 2) whole FROM (query { π value, value / 2 -> half (T) }) t ==> max(half) whole / 3.5 3
            WITH n AS (query { Names }) SELECT name FROM n WHERE k IN (query { π k (T) }) ==> name / Ann
            SELECT name FROM Names WHERE NOT EXISTS (query { σ T.k = Names.k (T) }) ==> name / Cy
            """)
    void gives(String query, String result) {
        assertThat(String.join(" / ", run(query))).isEqualTo(result);
    }

    @Test
    void parametersAreNumberedThroughBothLanguages() {
        assertThat(run("SELECT value + ? AS v FROM query { λ ? (σ k = ? (T)) } WHERE value < ?", 10, 2, "b", 7))
                .containsExactly("v", "13");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '§', textBlock = """
            ROLLING SUM(value) OVER 2 ROWS SORT date AS Value (T) ==> DUPLICATE_NAME ==> 45 ==> already has a column named value
            ROLLING SUM(valeu) OVER 2 ROWS SORT date AS s (T) ==> UNKNOWN_COLUMN ==> 13 ==> did you mean value?
            ROLLING COUNT(valeu) OVER 2 ROWS SORT date AS s (T) ==> UNKNOWN_COLUMN ==> 15 ==> valeu
            ROLLING SUM(k) OVER 2 ROWS SORT date AS s (T) ==> TYPE_MISMATCH ==> 9 ==> SUM takes a number
            ROLLING COUNT(DISTINCT k) OVER 2 ROWS SORT date AS s (T) ==> INVALID_WINDOW ==> 9 ==> does not take DISTINCT
            π ordinal (T) ==> UNKNOWN_COLUMN ==> 3 ==> unknown column ordinal
            π SUM(value) (T) ==> INVALID_GROUPING ==> 3 ==> cannot stand in a projection
            γ k, SUM(value) + date (T) ==> INVALID_GROUPING ==> 19 ==> date must be a key
            ρ (k -> date) (T) ==> DUPLICATE_NAME ==> 9 ==> already has a column named date
            μ value (T) ==> TYPE_MISMATCH ==> 3 ==> UNNEST takes an array
            query { T ∪ Names } ==> TYPE_MISMATCH ==> 11 ==> 3 columns
            δ (Nmes) ==> UNKNOWN_TABLE ==> 4 ==> did you mean Names?
            """)
    void refuses(String query, ErrorCode code, int column, String cause) {
        Position position = new Position((int) TABLES.lines().count() + 1, column);
        assertThatThrownBy(() -> run(query))
                .hasMessageStartingWith("[" + code + "] " + position + ": ")
                .hasMessageContaining(cause);
    }

    private static List<String> run(String query, Object... parameters) {
        Result.Rows result =
                (Result.Rows) ENGINE.openSession().execute(TABLES + query, List.of(parameters), new QueryScope());
        List<String> lines = new ArrayList<>();
        lines.add(result.columns().stream().map(ResultColumn::label).collect(Collectors.joining(" ")));
        try (BatchStream stream = result.stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    lines.add(batch.row(row).stream().map(AlgebraTest::text).collect(Collectors.joining(" ")));
                }
            }
        }
        return lines;
    }

    private static String text(@Nullable Object value) {
        if (value == null) {
            return "-";
        }
        return Values.text(value instanceof BigDecimal number ? number.stripTrailingZeros() : value);
    }
}
