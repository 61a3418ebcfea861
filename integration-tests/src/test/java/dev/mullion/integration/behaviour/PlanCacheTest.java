package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import dev.mullion.connectors.Sources;
import dev.mullion.connectors.config.SourceConfig;
import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import dev.mullion.engine.stored.view.ViewStatements;
import dev.mullion.engine.value.Name;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.serving.Sql;
import dev.mullion.plan.Each;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A second query of the same shape must get its own answer, whatever the first left in the plan cache. */
class PlanCacheTest {
    private static final int NOT_CACHED = -1;

    private static TestDatabase database;
    private static Engine engine;

    private final Session session = engine.openSession();

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        database = TestDatabases.create("postgresql");
        database.createTable(
                "t",
                "id INTEGER NOT NULL, s VARCHAR(9), d DATE, z TIMESTAMP WITH TIME ZONE",
                "(0, 'a', '2026-01-01', '2026-01-01 00:00+00'), (2, 'b', '2026-01-02', '2026-01-01 06:00+00'),"
                        + " (3, 'b', '2026-01-03', '2026-01-01 12:00+00'), (-3, 'c', NULL, NULL)");
        Path file = Files.writeString(folder.resolve("f.csv"), "id\n1\n2\n");
        engine = new Engine(
                List.of(Sources.open(database.config("db")), Sources.open(SourceConfig.of("files", file.toString()))),
                Limits.defaults(),
                Settings.DEFAULTS);
        ViewStatements.addTo(engine);
    }

    @AfterAll
    static void stop() {
        if (engine != null) {
            engine.close();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT s FROM db.t WHERE id = %s                                 | 2            | 0            | 1  | a
            SELECT id FROM db.t WHERE s IN (%s) AND id BETWEEN 1 AND 4       | 'a', 'c'     | 'b', 'x'     | 4  | 2, 3
            SELECT id FROM db.t WHERE d >= DATE %s                           | '2026-01-01' | '2026-01-03' | 1  | 3
            SELECT id FROM db.t WHERE id > 0 AND id < %s                     | 3.5          | 2.5          | 2  | 2
            SELECT * FROM (SELECT s, SUM(id) OVER (PARTITION BY s) FROM db.t) w WHERE s = %s | 'b' | 'c'   | 1  | c -3
            # The other value makes another expression: <= for <, or a wider type.
            SELECT id FROM db.t WHERE id > 1 AND id < %s                     | 3            | 3.5          | -1 | 2, 3
            SELECT id FROM db.t WHERE 1 < id AND %s > id                     | 2.5          | 3            | -1 | 2
            SELECT COUNT(*) FROM db.t WHERE id <= %s                         | 2            | 4294967296   | -1 | 4
            SELECT id FROM db.t WHERE d >= %s                                | '2026-01-02' | '2026-01-02 00:00:01' | -1 | 3
            # Two equal tests may have been made one.
            SELECT id FROM db.t WHERE (s = 'b' AND id = 2) OR (s = %s AND id = 0) | 'b'     | 'a'          | -1 | 0, 2
            # A rule makes this value the end of the generator.
            SELECT COUNT(*) FROM query { NATURALS() } WHERE n < %s           | 3            | 5            | -1 | 5
            # None of these is a literal compared with a column.
            SELECT s FROM db.t WHERE id = -%s                                | 0            | 3            | -1 | c
            SELECT s FROM db.t WHERE id = 1 + %s                             | 1            | 2.0          | -1 | b
            SELECT COUNT(*) FROM db.t WHERE 1 = %s                           | 0            | 1            | -1 | 4
            SELECT id FROM db.t ORDER BY id LIMIT %s                         | 1            | 2            | -1 | -3, 0
            SELECT COUNT(*) FROM (SELECT 2 AS k FROM db.t) c WHERE k = k * %s | 2           | 1            | -1 | 4
            """)
    void aSecondLiteralGivesItsOwnAnswer(String shape, String first, String second, int lifted, String expected) {
        assertThat(liftedAfter(shape.formatted(first), shape.formatted(second))).isEqualTo(lifted);
        assertThat(rows(shape.formatted(second))).isEqualTo(expected);
    }

    @ParameterizedTest
    @MethodSource("dev.mullion.integration.database.TestDatabases#names")
    void aLookUpThatIsPlacedOnceFindsEachKeysOwnRows(String name) throws JsonProcessingException, SQLException {
        TestDatabase other = TestDatabases.create(name);
        other.createTable(
                "keyed",
                "small SMALLINT, big BIGINT, v INTEGER",
                "(0, 9, 1), (7, 2147483647, 2), (32767, 2147483648, 3), (8, 0, 4), (-1, -1, 5), (NULL, 21, 6), (7, 21, 7)");
        String shape = "SELECT v FROM db.keyed WHERE (small = ? OR big = ?) AND v < ?";
        Map<List<Number>, String> expected = new LinkedHashMap<>();
        try (Connection direct = other.connect()) {
            for (List<Number> values : Lists.<Number>cartesianProduct(
                    List.of(7, 8, 0, 32767, 32768, 65543, Integer.MAX_VALUE, -1),
                    List.of(21L, 0L, 2147483647L, 2147483648L, -1L),
                    List.of(9, 5))) {
                String query = shape.replace("db.", "").replace("?", "%s").formatted(values.toArray());
                expected.put(values, String.join(", ", Sql.rows(direct, query + " ORDER BY v")));
            }
        }
        try (Engine own = new Engine(List.of(Sources.open(other.config("db"))), Limits.defaults(), Settings.DEFAULTS)) {
            Session asking = own.openSession();
            expected.forEach((values, rows) -> assertThat(rows(asking, shape, values.toArray()))
                    .as("%s", values)
                    .isEqualTo(rows));
            String lookUp = "SELECT v FROM db.keyed WHERE big = %d AND v < %d";
            assertThat(Each.map(List.of(21, 0, 9), key -> rows(asking, lookUp.formatted(key, 7))))
                    .containsExactly("6", "4", "1");
            assertThat(isPlaced(asking, lookUp.formatted(12345, 7))).isTrue();
            assertThat(isPlaced(asking, lookUp.formatted(12345, 8))).isFalse();
        }
    }

    @Test
    void aLiteralThatTheSourceRefusesIsComparedHere() {
        assertThat(rows("SELECT COUNT(*) FROM db.t WHERE s <> 'a'")).isEqualTo("3");
        assertThat(rows("SELECT COUNT(*) FROM db.t WHERE s <> 'a\0'")).isEqualTo("4");
    }

    @Test
    void aBadLiteralIsReportedWhereItStands() {
        rows("SELECT id FROM db.t WHERE d = '2026-01-01'");
        assertThatThrownBy(() -> rows("SELECT id FROM db.t WHERE d = 'soon'"))
                .hasMessageContainingAll("line 1", "soon");
    }

    @Test
    void aLabelShowsItsOwnLiteral() {
        for (String id : List.of("2", "3")) {
            Result result =
                    session.execute("SELECT (SELECT s FROM db.t WHERE id = " + id + ")", List.of(), new QueryScope());
            ((Result.Rows) result).stream().close();
            assertThat(((Result.Rows) result).columns().get(0).label()).contains(id);
        }
    }

    @Test
    void parametersAreLiftedWhileTheirTypesAgree() {
        String query = "SELECT id FROM db.t WHERE id >= ? ORDER BY id LIMIT ?";
        assertThat(rows(session, query, 0, 1)).isEqualTo("0");
        assertThat(rows(session, query, 2L, 1)).isEqualTo("2");
        assertThat(rows(session, query, 2, 2)).isEqualTo("2, 3");
        assertThat(rows(session, query, 2.5, 2)).isEqualTo("3");
        assertThat(rows(session, query, null, 2)).isEmpty();
        assertThat(rows(session, query, "3", 2)).isEqualTo("3");
        assertThatThrownBy(() -> rows(session, query, 2)).hasMessageContaining("has 2 parameters");
    }

    @Test
    void aSettingOrADefinitionHasPlansOfItsOwn() {
        String query = "SELECT id FROM t WHERE z > '2026-01-01 07:00'";
        assertThat(rows(query)).isEqualTo("3");
        session.set("time_zone", "Europe/Moscow");
        assertThat(rows(query)).isEqualTo("2, 3");
        session.execute("t := σ id = 2 (db.t)", List.of(), new QueryScope());
        assertThat(rows(query)).isEqualTo("2");
        session.set("plan_cache", "off");
        assertThat(liftedAfter(query, query)).isEqualTo(NOT_CACHED);
    }

    @Test
    void aDefinitionsLiteralIsNotTakenForTheQuerysAtTheSamePosition() {
        session.execute("low := σ            id < 3 (db.t)", List.of(), new QueryScope());
        assertThat(rows("SELECT id FROM low WHERE 3 > id")).isEqualTo("-3, 0, 2");
        assertThat(rows("SELECT id FROM low WHERE 9 > id")).isEqualTo("-3, 0, 2");
    }

    @Test
    void aUserWhoLosesAGrantLosesThePlan() {
        String query = "SELECT s FROM db.t WHERE id = 3";
        User granted = new User("ana", false, List.of(Grant.parse("db")));
        engine.setUsers(List.of(granted));
        Session ana = engine.openSession(granted);
        assertThat(rows(ana, query)).isEqualTo("b");
        engine.setUsers(List.of(new User("ana", false, List.of(Grant.parse("files")))));
        assertThatThrownBy(() -> rows(ana, query)).hasMessageContaining("UNKNOWN_TABLE");
    }

    @Test
    void aPlanEndsWithTheDescriptionOfItsTable() {
        database.createTable("changing", "id INTEGER", "(1)");
        String query = "SELECT * FROM db.changing WHERE id = 1";
        assertThat(rows(query)).isEqualTo("1");
        database.execute("ALTER TABLE changing ADD n INTEGER DEFAULT 7");
        engine.catalog().source("db").refresh();
        assertThat(rows(query)).isEqualTo("1 7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT 1 FROM mistyped", "SELECT 1 FROM db.mistyped", "SELECT mistyped FROM db.t"})
    void aMistypedNameLeavesThePlans(String mistake) {
        String query = "SELECT d FROM db.t WHERE id = 2";
        assertThat(liftedAfter(query, query)).isEqualTo(1);
        assertThatThrownBy(() -> rows(mistake)).hasMessageContaining("unknown");
        assertThat(lifted(query)).isEqualTo(1);
    }

    /** This is what happens to a description that has expired. */
    @Test
    void aPlanOutlivesALookAtItsTableUnlessThatHasChanged() {
        database.createTable("watched", "id INTEGER", "(1)");
        String query = "SELECT * FROM db.watched WHERE id = 1";
        Runnable look = () -> engine.catalog()
                .asOf(System.nanoTime())
                .resolve(List.of(new Name("db", false), new Name("watched", false)));
        assertThat(liftedAfter(query, query)).isEqualTo(1);
        look.run();
        assertThat(lifted(query)).isEqualTo(1);
        database.execute("ALTER TABLE watched ADD n INTEGER DEFAULT 7");
        look.run();
        assertThat(lifted(query)).isEqualTo(NOT_CACHED);
        assertThat(rows(query)).isEqualTo("1 7");
    }

    @Test
    void aViewIsReadAnewEachTime() {
        for (String id : List.of("2", "3")) {
            session.execute(
                    "CREATE OR REPLACE VIEW v AS SELECT id FROM db.t WHERE id = " + id, List.of(), new QueryScope());
            assertThat(rows("SELECT id FROM views.v WHERE id > 0")).isEqualTo(id);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT id FROM db.t WHERE z < now() AND id = 2",
                "SELECT CURRENT_DATE FROM db.t WHERE id = 2",
                "SELECT id FROM files.f WHERE id = 2",
                "SELECT name FROM system.sources WHERE name = 'db'"
            })
    void theClockAFileAndTheSystemTablesAreNotCached(String query) {
        assertThat(liftedAfter(query, query)).isEqualTo(NOT_CACHED);
    }

    @Test
    void threadsShareOnePlan() {
        IntStream.range(0, 200)
                .parallel()
                .forEach(number -> assertThat(rows("SELECT COUNT(*) FROM db.t WHERE id = " + number % 4))
                        .isEqualTo(number % 4 == 1 ? "0" : "1"));
    }

    /** Runs one query, and gives how many inputs are lifted from the plan that the cache then has for another. */
    private int liftedAfter(String first, String second) {
        engine.catalog().source("db").refresh();
        rows(first);
        return lifted(second);
    }

    private int lifted(String query) {
        try {
            return new ObjectMapper()
                    .readTree(rows("EXPLAIN (FORMAT JSON) " + query))
                    .at("/cached/lifted")
                    .asInt(NOT_CACHED);
        } catch (JsonProcessingException failure) {
            throw new AssertionError(failure);
        }
    }

    private static boolean isPlaced(Session session, String query) throws JsonProcessingException {
        return new ObjectMapper()
                .readTree(rows(session, "EXPLAIN (FORMAT JSON) " + query))
                .requiredAt("/cached/placed")
                .asBoolean();
    }

    private String rows(String query) {
        return rows(session, query);
    }

    private static String rows(Session session, String query, Object... parameters) {
        List<String> rows = new ArrayList<>();
        try (BatchStream stream =
                ((Result.Rows) session.execute(query, Arrays.asList(parameters), new QueryScope())).stream()) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (int row = 0; row < batch.size(); row++) {
                    rows.add(batch.row(row).stream().map(Federation::text).collect(Collectors.joining(" ")));
                }
            }
        }
        return rows.stream().sorted().collect(Collectors.joining(", "));
    }
}
