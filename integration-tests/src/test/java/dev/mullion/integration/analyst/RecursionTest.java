package dev.mullion.integration.analyst;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Settings;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What no single database can judge. */
class RecursionTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"0, n + 1, 1, TIMEOUT", "'CHR(65)', n || n, 60, LIMIT_EXCEEDED"})
    void anEndlessOneMeetsALimit(String first, String next, int seconds, ErrorCode code) {
        String query = "WITH RECURSIVE t (n) AS (SELECT " + first + " UNION ALL SELECT " + next
                + " FROM t) SELECT MAX(n) FROM t";
        try (Engine engine = new Engine(
                List.of(), new Limits(64 << 20, Duration.ofSeconds(seconds), 4, folder), Settings.DEFAULTS)) {
            assertThatThrownBy(() -> ((Result.Rows) engine.openSession().execute(query, List.of(), new QueryScope()))
                            .stream().drainTo(batch -> {}))
                    .isInstanceOfSatisfying(
                            MullionException.class,
                            failure -> assertThat(failure.code()).isEqualTo(code));
        }
    }

    @Test
    void itAndALateralJoinReadSeveralSources() {
        TestDatabase one = TestDatabases.create("sqlite");
        TestDatabase other = TestDatabases.create("h2");
        one.createTable("roots", "id INTEGER", "(1), (7)");
        other.createTable("links", "parent INTEGER, child INTEGER", "(1, 2), (1, 3), (3, 4), (5, 6)");
        try (Lab lab = new Lab(folder, one.config("one"), other.config("other"))) {
            assertThat(
                            lab.run(
                                    "WITH RECURSIVE t AS (SELECT id FROM roots UNION ALL SELECT child FROM t JOIN links ON parent = id) SELECT * FROM t ORDER BY 1"))
                    .isEqualTo("1, 2, 3, 4, 7");
            assertThat(
                            lab.run(
                                    "SELECT id, COALESCE(child, 0) FROM roots LEFT JOIN LATERAL (SELECT child FROM links WHERE parent = id ORDER BY 1 DESC LIMIT 1) l ON TRUE ORDER BY 1"))
                    .isEqualTo("1 3, 7 0");
        }
    }
}
