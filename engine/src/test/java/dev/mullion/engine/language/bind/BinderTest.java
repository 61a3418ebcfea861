package dev.mullion.engine.language.bind;

import static dev.mullion.engine.language.bind.Fixtures.bind;
import static dev.mullion.engine.language.bind.Fixtures.define;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.language.parse.Statement;
import dev.mullion.engine.source.Source;
import dev.mullion.plan.Column;
import dev.mullion.plan.Grouping;
import dev.mullion.plan.Plans;
import dev.mullion.plan.type.Types;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.junit.jupiter.api.Test;

/** The shape of plans, names that need a catalog, and the bounds on size. */
class BinderTest {
    private static final List<Source> SOURCES = List.of(
            new ListedSource("shop", Map.of("orders", List.of(new Column("id", Types.INTEGER, false)))),
            new ListedSource("archive", Map.of("orders", List.of(new Column("id", Types.TEXT, false)))));

    @Test
    void sourceAndSchemaTellTablesOfOneNameApart() {
        BoundQuery bound = bind(
                "SELECT archive.orders.id, SHOP.public.orders.id, archive.orders.* FROM shop.orders, archive.orders",
                SOURCES,
                List.of());
        assertThat(Plans.columnTypes(bound.plan())).containsExactly(Types.TEXT, Types.INTEGER, Types.TEXT);
        assertThatThrownBy(() -> bind("SELECT orders.id FROM shop.orders, archive.orders", SOURCES, List.of()))
                .hasMessageStartingWith("[AMBIGUOUS_NAME] line 1, column 8");
    }

    @Test
    void definitionHidesATableAndSeesOnlyEarlierOnes() {
        List<Statement.Definition> definitions = List.of(
                define("orders", "SELECT id AS a FROM shop.orders"), define("orders", "SELECT a AS b FROM orders"));
        assertThat(bind("SELECT * FROM orders", SOURCES, definitions).labels()).containsExactly("b");
    }

    @Test
    void failureInADefinitionNamesIt() {
        assertThatThrownBy(() -> bind("SELECT * FROM d", SOURCES, List.of(define("d", "SELECT ix FROM shop.orders"))))
                .hasMessage(
                        "[UNKNOWN_COLUMN] line 1, column 8: in the definition of d: unknown column ix; did you mean id?");
    }

    @Test
    void addsNoOperatorThatIsNotNeeded() {
        assertThat(shape("SELECT * FROM (SELECT id AS k, title FROM dept) t")).isEqualTo("InlineRows");
        assertThat(shape("SELECT dept, SUM(pay) FROM emp GROUP BY dept")).isEqualTo("Grouping InlineRows");
        assertThat(shape("SELECT name FROM emp ORDER BY pay LIMIT 2")).isEqualTo("Project Ordering InlineRows");
    }

    @Test
    void bindsARepeatedCallOnce() {
        RelNode plan = bind("SELECT SUM(pay + 1), sum(PAY + 1) * 2 FROM emp HAVING SUM(pay + 1) > 0")
                .plan();
        assertThat(Plans.operators(plan))
                .filteredOn(Grouping.class::isInstance)
                .singleElement()
                .satisfies(grouping -> assertThat(((Grouping) grouping).calls()).hasSize(1));
        assertThat(
                        shape(
                                "SELECT *, RANK() OVER w FROM emp WINDOW w AS (ORDER BY id) QUALIFY RANK() OVER (ORDER BY id) = 1"))
                .isEqualTo("Filter Windowing InlineRows");
    }

    @Test
    void sortsOnlyWhereAnOrderCounts() {
        String sorted = "(SELECT * FROM dept ORDER BY title) t";
        assertThat(shape("SELECT * FROM " + sorted + " WHERE id > 10")).isEqualTo("Ordering Filter InlineRows");
        assertThat(shape("SELECT COUNT(*) FROM " + sorted)).isEqualTo("Grouping InlineRows");
        assertThat(shape("SELECT * FROM emp, " + sorted)).isEqualTo("Join InlineRows InlineRows");
        assertThat(shape("SELECT *, COUNT(*) OVER () FROM " + sorted)).isEqualTo("Windowing InlineRows");
    }

    @Test
    void refusesWithTablesThatDouble() {
        assertTooLarge(doubling("SELECT * FROM t%1$d UNION ALL SELECT * FROM t%1$d"), "tables and subqueries");
        assertTooLarge(doubling("SELECT *, * FROM t%1$d"), "columns");
    }

    @Test
    void refusesDefinitionsThatDouble() {
        List<Statement.Definition> definitions = new ArrayList<>(List.of(define("d", "SELECT 1")));
        definitions.addAll(Collections.nCopies(60, define("d", "SELECT * FROM d UNION ALL SELECT * FROM d")));
        assertThatThrownBy(() -> bind("SELECT * FROM d", List.of(), definitions))
                .hasMessageStartingWith("[LIMIT_EXCEEDED]");
    }

    @Test
    void refusesExpressionsThatDouble() {
        assertTooLarge("SELECT " + "NULLIF(".repeat(40) + "id" + ", pay)".repeat(40) + " FROM emp", "terms");
        assertTooLarge("SELECT " + "NULLIF((SELECT ".repeat(40) + "1" + "), 2)".repeat(40), "tables and subqueries");
    }

    private static String doubling(String step) {
        return IntStream.range(0, 60)
                .mapToObj(index -> "t" + (index + 1) + " AS (" + step.formatted(index) + ")")
                .collect(Collectors.joining(", ", "WITH t0 AS (SELECT 1 AS x), ", " SELECT * FROM t60"));
    }

    private static void assertTooLarge(String sql, String what) {
        assertThatThrownBy(() -> bind(sql))
                .hasMessageStartingWith("[LIMIT_EXCEEDED] line 1")
                .hasMessageContaining(what);
    }

    private static String shape(String sql) {
        return Plans.operators(bind(sql).plan()).stream()
                .map(node -> node.getRelTypeName().replace("Logical", ""))
                .collect(Collectors.joining(" "));
    }
}
