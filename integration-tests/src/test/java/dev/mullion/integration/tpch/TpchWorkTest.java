package dev.mullion.integration.tpch;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.mullion.connectors.Sources;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import io.trino.tpch.TpchTable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The default bound on work admits TPC-H at scale 100, even with no statistics but the tables' sizes. */
class TpchWorkTest {
    private static final Map<String, Double> ROWS = Map.of(
            "lineitem",
            6e8,
            "orders",
            1.5e8,
            "partsupp",
            8e7,
            "part",
            2e7,
            "customer",
            1.5e7,
            "supplier",
            1e6,
            "nation",
            25.0,
            "region",
            5.0);

    @Test
    void everyQueryIsAdmitted() {
        TestDatabase database = TestDatabases.create("postgresql");
        ROWS.forEach((table, rows) -> {
            TpchData.create(database, TpchTable.getTable(table), 0.0001, _rows -> {});
            database.execute(
                    "UPDATE pg_class SET relpages = 1, reltuples = " + rows + " WHERE relname = '" + table + "'");
        });
        try (Engine engine =
                new Engine(List.of(Sources.open(database.config("db"))), Limits.defaults(), Settings.DEFAULTS)) {
            Session session = engine.openSession();
            assertThatCode(() -> open(session, "SELECT COUNT(*) FROM lineitem, orders"))
                    .hasMessageContaining("a join of 6e8 rows with 1.5e8");
            for (String pushdown : List.of("auto", "never")) {
                session.set("pushdown", pushdown);
                IntStream.rangeClosed(1, 22)
                        .forEach(number -> assertThatCode(() -> open(session, TpchData.query(number)))
                                .as("Q%d under %s", number, pushdown)
                                .doesNotThrowAnyException());
            }
        }
    }

    /** Nothing runs until a row is asked for. */
    private static void open(Session session, String query) {
        ((Result.Rows) session.execute(query, List.of(), new QueryScope()))
                .stream().close();
    }
}
