package dev.mullion.engine.language.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.Position;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.parser.impl.SqlParserImplConstants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SqlParsingTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '§', textBlock = """
            "a""b".`C``d`.select ==> <a"b>.<C`d>.select
            (("Größe")) + 😀 ==> +(<Größe>, 😀)
            'a\\' || '😀''s' || N'é' ==> ||(||('a\\', '😀's'), 'é')
            12345678901234567890.123456789012345678 - -0.10 ==> -(12345678901234567890.123456789012345678, -0.10)
            1.50e3 * .5 % 1e0 ==> %(*(150e1, 0.5), 1e0)
            TIMESTAMP '2026-01-01 00:00:00.123456789' ==> cast('2026-01-01 00:00:00.123456789', TIMESTAMP)
            TIMESTAMP(3) WITH TIME ZONE '2026-01-01 00:00+02' ==> cast('2026-01-01 00:00+02', TIMESTAMP WITH TIME ZONE)
            date > date '2026-01-01' ==> >(date, cast('2026-01-01', DATE))
            INTERVAL '24 hours' ==> IntervalText[text=24 hours]
            '1 day'::interval ==> IntervalText[text=1 day]
            INTERVAL '1' DAY ==> IntervalFields[text=1, firstUnit=DAY, lastUnit=DAY]
            INTERVAL '1 2:03' DAY(2) TO MINUTE ==> IntervalFields[text=1 2:03, firstUnit=DAY, lastUnit=MINUTE]
            t - INTERVAL 10 minutes ==> -(t, interval(10, MINUTE))
            INTERVAL (n + 1) DAY + INTERVAL -t.n HOUR ==> +(interval(+(n, 1), DAY), interval(-(t.n), HOUR))
            interval * 2 - interval ==> -(*(interval, 2), interval)
            a + b::int8::text ==> +(a, cast(cast(b, BIGINT), VARCHAR))
            -f(a)::numeric(10, 2) ==> -(cast(f(a), DECIMAL(10, 2)))
            a BETWEEN b::int AND c::int AND d ==> AND(BETWEEN ASYMMETRIC(a, cast(b, INTEGER), cast(c, INTEGER)), d)
            CASE WHEN a THEN end END::double precision ==> cast(CASE([a], [end], null), DOUBLE)
            SAFE_CAST(a AS INT64) + TRY_CAST((b) AS character varying(3)) ==> +(try(a, BIGINT), try(b, VARCHAR))
            t AT TIME ZONE 'UTC' AT TIME ZONE zone > at ==> >(zone(zone(t, 'UTC'), zone), at)
            j -> 'a' -> 0 ->> 'b' != 'x' ==> <>(text(json(json(j, 'a'), 0), 'b'), 'x')
            a NOT ILIKE 'x' ESCAPE '\\' OR escape ILIKE b ==> OR(NOT ILIKE(a, 'x', '\\'), ILIKE(escape, b))
            a IS NOT DISTINCT FROM b ==> IS NOT DISTINCT FROM(a, b)
            a OR NOT b LIKE c AND d BETWEEN CASE WHEN e AND f THEN 1 END AND 2 OR g ==> OR(OR(a, AND(NOT(LIKE(b, c)), BETWEEN ASYMMETRIC(d, CASE([AND(e, f)], [1], null), 2))), g)
            a ISNULL OR b NOTNULL ==> OR(IS NULL(a), IS NOT NULL(b))
            EXTRACT(isodow FROM date) ==> EXTRACT('isodow', date)
            POSITION(a || b IN position) ==> POSITION(||(a, b), position)
            substring(a FROM 2 FOR 3) || substring(a FOR 3) ==> ||(substring(a, 2, 3), substring(a, 1, 3))
            TRIM(LEADING ? FROM ?) || trim(BOTH FROM a) || trim(leading) ==> ||(||(LTRIM(?1, ?0), TRIM(a)), trim(leading))
            OVERLAY(a PLACING 'x' FROM 2) ==> OVERLAY(a, 'x', 2)
            floor(t TO day) - floor(to) ==> -(floor(t, 'day'), floor(to))
            left(left, 1) || current_date ==> ||(left(left, 1), current_date())
            count(*) FILTER (WHERE filter) OVER w ==> OVER(FILTER(count(*), filter), w)
            lag(a IGNORE NULLS) OVER (ORDER BY rows) ==> OVER(IGNORE NULLS(lag(a)), range)
            lag(a) IGNORE NULLS OVER (ORDER BY range DESC NULLS FIRST) ==> OVER(IGNORE NULLS(lag(a)), range)
            sum(DISTINCT a) OVER (ORDER BY groups GROUPS 1 PRECEDING EXCLUDE GROUP) ==> OVER(sum(a), groups)
            sum(a) OVER (w ROWS BETWEEN CURRENT ROW AND ? FOLLOWING EXCLUDE NO OTHERS) ==> OVER(sum(a), rows)
            sum(a) OVER (PARTITION BY partition RANGE INTERVAL '1' DAY PRECEDING) ==> OVER(sum(a), range)
            string_agg(a, ',' ORDER BY b DESC) ==> WITHIN GROUP(string_agg(a, ','), [DESC(b)])
            {fn UCASE({fn CONVERT(a, SQL_VARCHAR)})} ==> UPPER(cast(a, VARCHAR))
            {fn TIMESTAMPADD(SQL_TSI_DAY, 1, {ts '2026-01-01 00:00:00'})} ==> TIMESTAMPADD('DAY', 1, cast('2026-01-01 00:00:00', TIMESTAMP))
            a > ALL (SELECT all) AND any ==> AND(> ALL(a, SELECT([all])), any)
            a IN (query { R }) AND EXISTS query { S } ==> AND(IN(a, {R}), EXISTS({S}))
            """)
    void readsExpressions(String text, String tree) {
        assertThat(Trees.show(Trees.expression(text))).isEqualTo(tree);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '§', textBlock = """
            SELECT *, t.*, (a), a b, 1  +  a, count( * ) FROM t ==> SELECT([*, t*, a, AS(a, b), AS(+(1, a), <1  +  a>), AS(count(*), <count( * )>)], t)
            SELECT a AS order, b limit, c AS from_ FROM system.user AS left ==> SELECT([AS(a, order), AS(b, limit), AS(c, from_)], AS(system.user, left))
            SELECT a WHERE b ==> SELECT([a], VALUES(ROW(true)), b)
            SELECT a FROM t LIMIT ? OFFSET ? ==> ORDER BY(SELECT([a], t), ?1, ?0)
            SELECT a FROM t OFFSET 2 ROWS FETCH FIRST ROW ONLY ==> ORDER BY(SELECT([a], t), 2, 1)
            SELECT a FROM t ORDER BY desc DESC LIMIT 2, 3 ==> ORDER BY(SELECT([a], t), [DESC(desc)], 2, 3)
            SELECT a FROM t WINDOW w AS (ROWS 1 PRECEDING) QUALIFY b ==> SELECT([a], t, [rows], b)
            SELECT a FROM t GROUP BY GROUPING SETS (ROLLUP (a), cube), CUBE (b) ==> SELECT([a], t, [GROUPING SETS(ROLLUP(a), cube), CUBE(b)])
            VALUES (1, 'a'), (2, NULL) UNION ALL VALUES (3, 'c') ==> UNION ALL(VALUES(ROW(1, 'a'), ROW(2, null)), VALUES(ROW(3, 'c')))
            SELECT values FROM UNNEST(a) WITH ORDINALITY u (x, n) ==> SELECT([values], AS(UNNEST(a), u, x, n))
            SELECT a FROM full NATURAL LEFT OUTER JOIN right ==> SELECT([a], JOIN(full, true, LEFT, right, NONE))
            WITH t AS MATERIALIZED (query { R }) SELECT a FROM query { S } s ==> WITH([WITH_ITEM(t, {R}, false)], SELECT([a], AS({S}, s)))
            SELECT ? a FROM (query { σ a = ? (R) }) t WHERE ? ==> SELECT([AS(?0, a)], AS({filter[=(a, ?1)] R}, t), ?2)
            """)
    void readsQueries(String text, String tree) {
        assertThat(Trees.show(Trees.body(text))).isEqualTo(tree);
    }

    @Test
    void everyWordOfCalcitesThatShapesNothingIsAName() {
        List<String> words = Arrays.stream(SqlParserImplConstants.tokenImage)
                .filter(image -> image.matches("\"[A-Z_]+\""))
                .map(image -> image.replace("\"", "").toLowerCase(Locale.ROOT))
                .filter(word -> !Keywords.RESERVED.contains(word.toUpperCase(Locale.ROOT)))
                .filter(word -> !word.matches("current_(date|time|timestamp)|localtime(stamp)?"))
                .toList();
        assertThat(words).hasSizeGreaterThan(600).contains("month", "date", "rank", "value", "user", "at", "system");
        String query = "SELECT #, #.#, max(#) AS # FROM # AS # WHERE # = 1 GROUP BY # ORDER BY #, (#)";
        String tree = Trees.show(Trees.body(query.replace("#", "zz")));
        for (String word : words) {
            assertThat(Trees.show(Trees.body(query.replace("#", word)))).isEqualTo(tree.replace("zz", word));
        }
    }

    @Test
    void positionsCountCodePointsFromTheStartOfTheScript() {
        String mark = Character.toString(0xFEFF);
        List<Statement> script = Script.parse(mark + "SELECT 1; -- a;\r\n;/* ;\r\n */ VALUES ('😀', a::int + ?)");
        Statement.Query second = (Statement.Query) script.get(1);
        SqlCall row = ((SqlCall) second.body()).operand(0);
        assertThat(script).extracting(Statement::position).containsExactly(new Position(1, 1), new Position(3, 5));
        assertThat(second.text()).isEqualTo("VALUES ('😀', a::int + ?)");
        assertThat(second.parameters()).isEqualTo(1);
        assertThat(Syntax.position(row.operand(1))).isEqualTo(new Position(3, 18));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", textBlock = """
            EXPLAIN (SELECT 1) ==> false false false
            explain analyze δ (R) ==> true false false
            EXPLAIN PLAN FOR query { R } ==> false false false
            EXPLAIN (FORMAT JSON, ANALYZE false, OPTIMIZE) SELECT 1 ==> false true true
            """)
    void readsExplain(String text, String options) {
        Statement.Explain explain = (Statement.Explain) Script.parse(text).get(0);
        assertThat(explain.analyze() + " " + explain.json() + " " + explain.optimize())
                .isEqualTo(options);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '§', textBlock = """
            SET pushdown = 'never' ==> pushdown=never
            set session pushdown to auto; ==> pushdown=auto
            SET time_zone = Europe/Berlin ==> time_zone=Europe/Berlin
            SET TIME ZONE '+02:00' ==> TimeZone=+02:00
            SET search_path TO "a.b", public ==> search_path="a.b", public
            SET pushdown TO DEFAULT ==> pushdown=
            SET schema = default ==> schema=default
            RESET TIME ZONE ==> TimeZone=
            """)
    void readsSet(String text, String setting) {
        Statement.Assignment set = (Statement.Assignment) Script.parse(text).get(0);
        assertThat(set.key() + "=" + set.value().orElse("")).isEqualTo(setting);
    }
}
