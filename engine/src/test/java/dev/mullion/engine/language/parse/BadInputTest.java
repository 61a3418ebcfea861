package dev.mullion.engine.language.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.error.MullionException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
    private static final List<String> SEEDS = List.of(
            "WITH t ( a ) AS ( VALUES ( 1 ) , ( ? ) ) SELECT DISTINCT a :: int , count ( * ) FILTER ( WHERE a NOT BETWEEN 1 AND 2 ) FROM t"
                    + " LEFT JOIN u USING ( a ) GROUP BY ROLLUP ( a ) HAVING a IS NOT NULL ORDER BY 1 DESC NULLS LAST LIMIT 1 OFFSET 2",
            "SELECT CASE a WHEN 1 THEN 'x' ELSE j ->> 'k' END , lag ( a IGNORE NULLS ) OVER ( PARTITION BY b ORDER BY c GROUPS BETWEEN"
                    + " INTERVAL 1 DAY PRECEDING AND CURRENT ROW EXCLUDE TIES ) FROM query { σ a LIKE \"x\" ESCAPE '!' ( R ) } t",
            "EXPLAIN ( FORMAT JSON ) SELECT CAST ( a AS decimal ( 9 , 2 ) ) , TRIM ( BOTH 'x' FROM b ) , EXTRACT ( dow FROM t AT TIME ZONE z ) ,"
                    + " { fn CONVERT ( { d '2026-01-01' } , SQL_DATE ) } FROM UNNEST ( ARRAY [ 1 ] ) WITH ORDINALITY WHERE a IN ( SELECT 1 UNION TABLE t )",
            "T := [ \n| a | b |\n |---|---|\n | 1 | 2026-01-01 |\n ] ; SET pushdown = 'never' ; ROLLING SUM(a) OVER 3 ROWS τ b DESC PER a AS s ( T ⋈ U )",
            "query { π a -> b , * ( ρ X ( a → c ) ( λ 1 , 2 ( A ) ) ) ∪ γ a , MAX(b) ( B SEMI JOIN C ON a = b ) ∩ TOP 1 a PER b"
                    + " ( WINDOW LAG(a) IGNORE NULLS SORT a AS l ( μ c WITH ORDINALITY n ( δ ( D ) ) ) ) }");

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '§', textBlock = """
            SELECT 1 + FROM t ==> [SYNTAX] line 1, column 12: expected an expression, found FROM
            SELECT 1;~SELECT a,, FROM t ==> [SYNTAX] line 2, column 10: expected another item after the comma, found ','
            SELECT a b c FROM t ==> [SYNTAX] line 1, column 12: expected an operator, a comma or the next clause, found c
            SELECT a FROM ==> [SYNTAX] line 1, column 14: expected a table or a subquery, found the end of the statement
            SELECT a FROM t LIMIT ==> [SYNTAX] line 1, column 22: expected a whole number or ?, found the end of the statement
            SELECT a FROM t ORDER a ==> [SYNTAX] line 1, column 23: expected BY after ORDER, found a
            SELECT (1 ==> [SYNTAX] line 1, column 10: expected ')' to close the '(' at line 1, column 8, found the end of the statement
            SELECT 'a ==> [SYNTAX] line 1, column 8: the quote ' that opens here is never closed
            SELECT CASE WHEN a THEN b FROM t ==> [SYNTAX] line 1, column 27: expected END to close the CASE, found FROM
            SELECT 1x ==> [SYNTAX] line 1, column 8: 1x is not a number; a name that starts with a digit needs quotes
            SELECT a BETWEEN 1 ==> BETWEEN needs AND and an upper bound
            SELEC 1 ==> found SELEC; did you mean SELECT?
            SELECT a::money ==> [UNSUPPORTED] line 1, column 11: unknown type money
            SELECT * FROM a ANTI JOIN b ON c ==> [UNSUPPORTED] line 1, column 17: ANTI JOIN is not supported in SQL
            drop index t ==> [READ_ONLY] line 1, column 1: Mullion only reads and saves results, so it does not run this DROP
            EXPLAIN INSERT INTO t VALUES (@a) ==> [READ_ONLY] line 1, column 9
            WITH t AS (SELECT 1) DELETE FROM u ==> [READ_ONLY] line 1, column 22
            SELECT a INTO u FROM t ==> [READ_ONLY] line 1, column 10
            ROLLING COLLECT(a) OVER 2 ROWS SORT a AS b (R) ==> [INVALID_WINDOW] line 1, column 9: ROLLING takes SUM, AVG, MIN, MAX, COUNT, RANGE, VARIANCE, STDDEV, VAR_POP, VAR_SAMP, STDDEV_POP, STDDEV_SAMP, EWMA, EWMVAR, not COLLECT
            ROLLING SUM(a) OVER 0 ROWS SORT a AS b (R) ==> [INVALID_WINDOW] line 1, column 21: OVER 0 ROWS holds no row
            ROLLING SUM(a) OVER 2 ROWS PER a AS b (R) ==> [SYNTAX] line 1, column 28: expected SORT and its keys, which ROLLING needs
            ROLLING SUM(a) OVER ALL ROWS FULL SORT a AS b (R) ==> [INVALID_WINDOW] line 1, column 30: FULL needs OVER n ROWS
            SUMMARY a OVER -2 ROWS SORT a (R) ==> [INVALID_WINDOW] line 1, column 16: OVER -2 ROWS holds no row
            DOWNSAMPLE ts BY '5m' USING MEDIAN (R) ==> [SYNTAX] line 1, column 29: expected AVG, SUM, MIN, MAX or COUNT
            DOWNSAMPLE ts BY '5m' USING AVG FILL 1 (R) ==> [SYNTAX] line 1, column 38: expected 0 or NULL
            τ a(R) ==> a parenthesis that touches a name makes a call
            π a AS b (R) ==> [SYNTAX] line 1, column 5: expected -> to name a result, found AS
            query { A LEFT JOIN B } ==> expected ON and the condition of the LEFT JOIN, found '}'
            window := { R } ==> WINDOW is reserved
            T := { σ a = ? (R) } ==> [INVALID_PARAMETER] line 1, column 1
            T := [~| a | b |~  | 1 |~] ==> [SYNTAX] line 3, column 3: this row has 1 cell, but the header has 2
            T := [~| a |~| 1 | -- one~] ==> [SYNTAX] line 3, column 1: a row of an inline table starts and ends with |
            T := [~| a | a |~] ==> [DUPLICATE_NAME] line 2, column 1
            """)
    void saysWhatIsWrongAndWhere(String script, String message) {
        assertThatThrownBy(() -> Script.parse(script.replace('~', '\n')))
                .isInstanceOf(MullionException.class)
                .hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '§', textBlock = """
            SELECT % # ( # 1 # ) # 100
            SELECT % # f( # 1 # ) # 100
            SELECT % # CAST( # 1 # § AS int)§ # 100
            SELECT % # (SELECT( # 1 # )) # 50
            SELECT % # §CASE WHEN § # a # § THEN 1 END§ # 100
            SELECT * FROM % # ( # SELECT 1 # ) # 100
            SELECT * FROM % # §(SELECT * FROM § # t # §) t§ # 100
            VALUES % # ( # 1 # ) # 100
            query % # δ( # R # ) # 100
            query % # §σ EXISTS query {§ # R # §} (R)§ # 100
            SELECT % # §a LIKE b OR § # c # §§ # 1000
            SELECT % # §NOT § # c # §§ # 2000
            SELECT % # §a LIKE § # c # §§ # 10
            SELECT % # §CASE WHEN a THEN 1 END + § # c # §§ # 1000
            % # §SELECT 1 UNION § # SELECT 1 # §§ # 500
            query % # A× # B # §§ # 500
            """)
    void takesInputUpToEachLimitAndNoMore(String frame, String before, String core, String after, int most) {
        IntFunction<String> script = times -> frame.replace("%", before.repeat(times) + core + after.repeat(times));
        assertThat(Script.parse(script.apply(most))).hasSize(1);
        assertThatThrownBy(() -> Script.parse(script.apply(most + 1)))
                .hasMessageStartingWith("[LIMIT_EXCEEDED] line 1");
        assertThatThrownBy(() -> Script.parse(script.apply(most).replace(core, core + " b c d")))
                .hasMessageStartingWith("[SYNTAX] line 1");
    }

    @Test
    void aLongListIsFineButNotAnEndlessStatement() {
        assertThat(Script.parse("SELECT a IN (" + "-1,".repeat(50_000) + "1)")).hasSize(1);
        assertThatThrownBy(() -> Script.parse("SELECT '" + "a".repeat(1_000_000) + "'"))
                .hasMessage("[LIMIT_EXCEEDED] line 1, column 1: a statement may have at most 1,000,000 characters");
    }

    @Test
    void aDamagedScriptParsesOrGivesOnePlacedLine() {
        SEEDS.forEach(Script::parse);
        List<String> words = SEEDS.stream()
                .flatMap(seed -> Arrays.stream(seed.split(" ", -1)))
                .toList();
        Random random = new Random(7);
        int parsed = 0;
        for (int round = 0; round < 20_000; round++) {
            String script = damaged(SEEDS.get(round % SEEDS.size()), words, random);
            try {
                parsed += Script.parse(script).size();
            } catch (MullionException refused) {
                assertThat(refused.position()).as(script).isPresent();
                assertThat(refused.getMessage())
                        .as(script)
                        .hasLineCount(1)
                        .hasSizeLessThan(300)
                        .doesNotContain("INTERNAL", "Exception");
            } catch (RuntimeException fault) {
                throw new AssertionError(script, fault);
            }
        }
        assertThat(parsed).isGreaterThan(500);
    }

    private static String damaged(String seed, List<String> words, Random random) {
        List<String> script = new ArrayList<>(List.of(seed.split(" ", -1)));
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int place = random.nextInt(script.size());
            String word = words.get(random.nextInt(words.size()));
            switch (random.nextInt(5)) {
                case 0 -> script.remove(place);
                case 1 -> script.add(place, word);
                case 2 -> script.set(place, word);
                case 3 -> Collections.swap(script, place, random.nextInt(script.size()));
                default -> script.add(place, Character.toString(random.nextInt(random.nextBoolean() ? 128 : 0x10000)));
            }
        }
        return String.join(" ", script);
    }
}
