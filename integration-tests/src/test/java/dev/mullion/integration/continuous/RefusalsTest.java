package dev.mullion.integration.continuous;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.engine.access.Grant;
import dev.mullion.engine.access.User;
import dev.mullion.engine.error.ErrorCode;
import dev.mullion.engine.value.Name;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.integration.rollup.Lab;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What cannot be a continuous query, and who may make and read one. */
class RefusalsTest {
    private static final String COUNTS =
            "SELECT window_end, COUNT(*) AS c FROM TUMBLE(APPENDS(TABLE db.e), 't', '5m') GROUP BY 1";

    @TempDir
    static Path folder;

    private static Lab lab;

    @BeforeAll
    static void start() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TABLE e (t timestamp, k int)",
                "CREATE TABLE names (k int, t text)",
                "CREATE TABLE misfit (window_end timestamp, c text)");
        lab = new Lab(
                folder,
                database.config("db", Bay.growing("t")),
                database.config("plain"),
                database.config("out", Lab.WRITABLE));
        lab.run("CREATE CONTINUOUS QUERY kept WITH (on_late = 'recompute') AS INSERT INTO local.kept " + COUNTS);
    }

    @AfterAll
    static void stop() {
        lab.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT k, COUNT(*) FROM {T} GROUP BY k                          | INVALID_GROUPING | group by window_start or window_end
            SELECT COUNT(*) FROM {T}                                        | INVALID_GROUPING | group by window_start or window_end
            SELECT COUNT(*) FROM {T} GROUP BY ROLLUP(window_end)            | INVALID_GROUPING | group by window_start or window_end
            SELECT COUNT(*) FROM {T} GROUP BY CAST(window_end AS DATE)      | INVALID_GROUPING | group by window_start or window_end
            SELECT * FROM TUMBLE({A}, 'k', '5m')                            | TYPE_MISMATCH    | k is INTEGER
            SELECT * FROM APPENDS(TABLE db.names)                           | TYPE_MISMATCH    | change_time needs a timestamp column
            SELECT * FROM APPENDS(TABLE db.misfit)                          | UNKNOWN_COLUMN   | change_time names t
            SELECT * FROM APPENDS(TABLE plain.e)                            | INVALID_ARGUMENT | {change_time: column}
            SELECT * FROM APPENDS(TABLE db.e, 5)                            | TYPE_MISMATCH    | the start of APPENDS
            WITH w AS (SELECT * FROM db.e) SELECT * FROM APPENDS(TABLE w)   | INVALID_ARGUMENT | not a view or a WITH table
            SELECT * FROM db.e                                              | INVALID_ARGUMENT | as APPENDS(TABLE t)
            SELECT COUNT(*) FROM {A}                                        | ENDLESS_INPUT    | an aggregate would wait
            SELECT DISTINCT k FROM {A}                                      | ENDLESS_INPUT    | DISTINCT
            SELECT k FROM {A} ORDER BY k                                    | ENDLESS_INPUT    | ORDER BY would wait
            SELECT k FROM (SELECT k FROM {A} LIMIT 5) WHERE k > 0           | ENDLESS_INPUT    | LIMIT or OFFSET would wait
            SELECT k FROM {A} LIMIT 5                                       | UNSUPPORTED      | takes no LIMIT
            SELECT SUM(k) OVER (ORDER BY t) FROM {T}                        | ENDLESS_INPUT    | window_end in its PARTITION BY
            SELECT k FROM db.names WHERE k IN (SELECT k FROM {A})           | ENDLESS_INPUT    | would wait
            SELECT k FROM db.names LEFT JOIN {A} USING (k)                  | ENDLESS_INPUT    | keeps the rows of an ordinary table
            SELECT k FROM {A} a JOIN {A} b USING (k)                        | ENDLESS_INPUT    | a join of two APPENDS
            SELECT k FROM {T} a JOIN {T} b USING (k)                        | ENDLESS_INPUT    | join them on their window
            SELECT k FROM {A} EXCEPT SELECT k FROM {A}                      | ENDLESS_INPUT    | EXCEPT
            SELECT k FROM {A} UNION ALL SELECT k FROM db.names              | UNSUPPORTED      | must read APPENDS
            SELECT k, k FROM {A}                                            | DUPLICATE_NAME   | named k
            SELECT k FROM {A} WHERE k = ?                                   | INVALID_PARAMETER | cannot hold a parameter
            """)
    void aQueryIsRefusedAtCreate(String query, ErrorCode code, String words) {
        String written = query.replace("{T}", "TUMBLE({A}, 't', '5m')").replace("{A}", "APPENDS(TABLE db.e)");
        lab.refuses("CREATE CONTINUOUS QUERY q AS INSERT INTO local.q " + written, code, words);
        assertThat(lab.engine.catalog().schema("local").defaultSchema().names()).containsExactly("kept");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {C} q AS INSERT INTO plain.q {Q}                            | READ_ONLY        | writable: true
            {C} q AS INSERT INTO system.q {Q}                           | READ_ONLY        | no tables that can be written
            {C} q AS INSERT INTO nowhere.q {Q}                          | UNKNOWN_TABLE    | no source nowhere
            {C} q AS INSERT INTO q {Q}                                  | UNKNOWN_TABLE    | write local.q
            {C} q AS INSERT INTO out.misfit {Q}                         | TYPE_MISMATCH    | does not hold BIGINT
            {C} q AS INSERT INTO out.names {Q}                          | TYPE_MISMATCH    | has no column window_end
            {C} q AS INSERT INTO local.q (a) {Q}                        | TYPE_MISMATCH    | gives 2 columns
            {C} q AS INSERT INTO local.kept {Q}                         | UNSUPPORTED      | remove the other's rows
            {C} KEPT AS INSERT INTO local.q {Q}                         | DUPLICATE_NAME   | already a continuous query
            {C} q AS {Q}                                                | SYNTAX           | INSERT INTO and a sink
            {C} q WITH (pol = '1s') AS INSERT INTO local.q {Q}          | INVALID_SETTING  | unknown option pol; did you mean poll?
            {C} q WITH (poll = '0') AS INSERT INTO local.q {Q}          | INVALID_SETTING  | at least 10 milliseconds
            {C} q WITH (lateness = '-1s') AS INSERT INTO local.q {Q}    | INVALID_SETTING  | lateness is a length of time
            {C} q WITH (on_late = 'drop') AS INSERT INTO local.q {Q}    | INVALID_SETTING  | 'count' or 'recompute'
            {C} q WITH (on_late = 'recompute') AS INSERT INTO local.q SELECT k FROM APPENDS(TABLE db.e) | UNSUPPORTED | select _CHANGE_TIMESTAMP
            INSERT INTO out.q {Q}                                       | READ_ONLY        | write CREATE CONTINUOUS QUERY
            CREATE VIEW v AS {Q}                                        | ENDLESS_INPUT    | name the table itself
            EXPLAIN {Q}                                                 | ENDLESS_INPUT    | name the table itself
            ALTER CONTINUOUS QUERY kep PAUSE                            | UNKNOWN_TABLE    | kept
            ALTER CONTINUOUS QUERY kept STOP                            | SYNTAX           | PAUSE, RESUME or SET
            DROP TABLE local.other                                      | UNKNOWN_TABLE    | local.other
            SET heartbeat = 2                                           | INVALID_SETTING  | true or false
            """)
    void aStatementIsRefused(String statement, ErrorCode code, String words) {
        lab.refuses(statement.replace("{C}", "CREATE CONTINUOUS QUERY").replace("{Q}", COUNTS), code, words);
    }

    @Test
    void onlyAnAdminChangesOneAndItsTableFollowsTheGrantsOfItsInputs() {
        User reader =
                new User("reader", false, List.of(new Grant(List.of(new Name("db", false), new Name("e", false)))));
        User other =
                new User("other", false, List.of(new Grant(List.of(new Name("db", false), new Name("names", false)))));
        for (String change : List.of(
                "CREATE CONTINUOUS QUERY q AS INSERT INTO local.q " + COUNTS,
                "ALTER CONTINUOUS QUERY kept PAUSE",
                "DROP CONTINUOUS QUERY kept",
                "DROP TABLE local.kept")) {
            assertThatThrownBy(() -> lab.run(reader, change)).hasMessageContaining("PERMISSION_DENIED");
        }
        assertThat(lab.run(reader, "SHOW CONTINUOUS QUERIES")).isEmpty();
        assertThat(lab.run(reader, "SELECT COUNT(*) FROM local.kept")).isEqualTo("0");
        for (String read : List.of("SELECT COUNT(*) FROM local.kept", COUNTS)) {
            assertThatThrownBy(() -> lab.run(other, read)).hasMessageContaining("UNKNOWN_TABLE");
        }
    }
}
