package dev.mullion.integration.analyst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import com.google.common.base.Splitter;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TrinoCluster;
import dev.mullion.integration.database.TrinoServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Each query of the files beside this one gives the answer of the system that it was written for, wherever it runs. */
class AnalystQueriesTest {
    private static final int SECONDS = 60;

    @TestFactory
    Stream<DynamicTest> everydayQueries() throws SQLException {
        return compare("everyday.sql", Shop.direct(Shop.database()), "postgresql", Shop.database());
    }

    @TestFactory
    Stream<DynamicTest> inPostgreSqlsStyle() throws SQLException {
        return compare("postgresql.sql", Shop.direct(Shop.database()), "postgresql", Shop.database());
    }

    @TestFactory
    Stream<DynamicTest> inDuckDbsStyle() throws SQLException {
        Connection duck = Shop.after(
                DriverManager.getConnection("jdbc:duckdb:"),
                Shop.text("small.sql"),
                "SET lambda_syntax = 'ENABLE_SINGLE_ARROW'");
        return compare("duckdb.sql", duck, "mullion", Shop.load("small", "small.sql"));
    }

    @TestFactory
    @EnabledIfSystemProperty(named = "mullion.test.trino", matches = "true")
    Stream<DynamicTest> inTrinosStyle() throws SQLException {
        Map<String, String> properties = new HashMap<>(TrinoCluster.catalog(Shop.database()));
        properties.put("postgresql.array-mapping", "AS_ARRAY");
        String catalog = TrinoCluster.addCatalog(TrinoServer.url(), properties);
        return compare(
                "trino.sql",
                DriverManager.getConnection(TrinoServer.url().replace("?", "/" + catalog + "/public?timezone=UTC&")),
                "trino",
                Shop.database());
    }

    private static Stream<DynamicTest> compare(
            String file, Connection oracle, String compatibility, TestDatabase tables) throws SQLException {
        Shop shop = new Shop(tables);
        Map<String, Connection> ours =
                Map.of("auto", shop.connect(compatibility, "auto"), "never", shop.connect(compatibility, "never"));
        return Shop.queries(file).stream()
                .map(line -> DynamicTest.dynamicTest(
                        line, () -> check(line, oracle, ours, compatibility.equals("postgresql"))))
                .onClose(() -> {
                    shop.close();
                    try {
                        oracle.close();
                    } catch (SQLException failure) {
                        throw new IllegalStateException(failure);
                    }
                });
    }

    private static void check(String line, Connection oracle, Map<String, Connection> ours, boolean labelled)
            throws SQLException {
        List<String> parts = Splitter.on(" -- refused: ").splitToList(line);
        String query = parts.get(0);
        if (parts.size() > 1) {
            for (Connection connection : ours.values()) {
                assertThatThrownBy(() -> Reply.of(connection, query, SECONDS))
                        .message()
                        .containsPattern("Remote driver error: .*\\Q" + parts.get(1));
            }
            return;
        }
        Reply expected = Reply.of(oracle, query, SECONDS);
        for (String pushdown : List.of("auto", "never")) {
            Reply actual = Reply.of(ours.get(pushdown), query, SECONDS, expected.types());
            actual.difference(expected, isOrdered(query))
                    .ifPresent(difference -> fail("DIFFERENT under " + pushdown + ": " + difference));
            if (labelled) {
                assertThat(actual.labels()).as("labels").isEqualTo(expected.labels());
            }
        }
    }

    /** Whether an ORDER BY stands outside all parentheses. */
    private static boolean isOrdered(String query) {
        String tail = query.substring(Math.max(0, query.lastIndexOf("ORDER BY")));
        return tail.startsWith("ORDER BY")
                && tail.chars().filter(c -> c == ')').count()
                        == tail.chars().filter(c -> c == '(').count();
    }
}
