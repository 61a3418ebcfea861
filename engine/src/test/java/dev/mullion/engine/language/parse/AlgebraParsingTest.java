package dev.mullion.engine.language.parse;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.plan.type.Types;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlgebraParsingTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", quoteCharacter = '§', textBlock = """
            A ∪ B ∩ C ⋈ D − E ⊎ F ==> (((A UNION (B INTERSECT (C INNER D))) EXCEPT E) UNION_ALL F)
            A union all B except (C cross D) ==> ((A UNION_ALL B) EXCEPT (C CROSS D))
            A JOIN B LEFT JOIN C ON a = c ANTI JOIN D ON f(d)×E ==> ((((A INNER B) LEFT C ON =(a, c)) ANTI D ON f(d)) CROSS E)
            σ a = "it's" AND `b c` IN (1, 2) (pg.`S`.t) ⋈ top ==> (filter[AND(=(a, 'it's'), IN(<b c>, [1, 2]))] pg.<S>.t INNER top)
            select (date > DATE '2026-01-01') (R) ==> filter[>(date, cast('2026-01-01', DATE))] R
            σ CAST (a AS int) > b::decimal (R) ==> filter[>(cast(a, INTEGER), cast(b, DECIMAL(38, 10)))] R
            σ t > u - INTERVAL 1 DAY (all) ==> filter[>(t, -(u, interval(1, DAY)))] all
            σ CASE WHEN a THEN b END (σ values (R)) ==> filter[CASE([a], [b], null)] filter[values] R
            σ j ->> "k" IS NULL (R) ==> filter[IS NULL(text(j, 'k'))] R
            """)
    void readsRelations(String text, String tree) {
        assertThat(Trees.show(Trees.body("query { " + text + " }"))).isEqualTo("{" + tree + "}");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " ==> ", textBlock = """
            1;-2147483648; ==> INTEGER: 1 -2147483648 null
            1;2147483648 ==> BIGINT: 1 2147483648
            9223372036854775808 ==> DECIMAL(19, 0): 9223372036854775808
            10;0.25 ==> DECIMAL(4, 2): 10.00 0.25
            1;2.5e3;NaN ==> DOUBLE: 1.0 2500.0 NaN
            1;1e999 ==> VARCHAR: 1 1e999
            007;12 ==> VARCHAR: 007 12
            +4930 ==> VARCHAR: +4930
            123456789012345678901234567890123456789 ==> VARCHAR: 123456789012345678901234567890123456789
            TRUE;false ==> BOOLEAN: true false
            2026-02-28 ==> DATE: 2026-02-28
            2026-02-28;2026-02-30 ==> VARCHAR: 2026-02-28 2026-02-30
            2026-01-01;2026-01-01 10:00:00.1234567 ==> TIMESTAMP: 2026-01-01T00:00 2026-01-01T10:00:00.123456
            2026-01-01T10:00+02:00 ==> TIMESTAMP WITH TIME ZONE: 2026-01-01T08:00:00Z
            10:00:01 ==> TIME: 10:00:01
            it's -- "so";[1] ==> VARCHAR: it's -- "so" [1]
            ; ==> VARCHAR: null null
            """)
    void infersTheTypeOfAColumn(String cells, String column) {
        Algebra.Table table = table("T := [\r\n| a |\r\n| " + cells.replace(";", " |\r\n| ") + " |\r\n];");
        String values =
                table.rows().stream().map(row -> String.valueOf(row.get(0))).collect(Collectors.joining(" "));
        assertThat(Types.name(table.types().get(0)) + ": " + values).isEqualTo(column);
    }

    @Test
    void anInlineTableTakesItsDefinitionsNameAndSkipsTheRule() {
        Algebra.Table table = table("Sales := [ | a b | c |\n |:--|--:|\n\n | x;y | 1 | ]");
        assertThat(table.name()).isEqualTo("Sales");
        assertThat(table.columns()).containsExactly("a b", "c");
        assertThat(table.rows()).containsExactly(List.of("x;y", 1));
    }

    private static Algebra.Table table(String definition) {
        Statement.Definition parsed =
                (Statement.Definition) Script.parse(definition).get(0);
        return (Algebra.Table) Syntax.algebra(parsed.body()).orElseThrow();
    }
}
