package dev.mullion.integration.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.mullion.engine.error.ErrorCode;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.Column;
import dev.mullion.plan.type.Kind;
import dev.mullion.plan.type.Types;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each native type's planned type and value, fetched and computed with, while the JVM's zone has gaps and overlaps. */
class ColumnTypesTest {
    private final TimeZone original = TimeZone.getDefault();

    @BeforeEach
    void leaveUtc() {
        TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
    }

    @AfterEach
    void restoreZone() {
        TimeZone.setDefault(original);
    }

    @Test
    void postgreSql() {
        TestDatabase database = TestDatabases.create("postgresql");
        database.execute(
                "CREATE TYPE mood AS ENUM ('sad', 'Glad')",
                "CREATE DOMAIN cents AS numeric(6, 2)",
                "CREATE DOMAIN fee AS cents",
                "CREATE EXTENSION citext");
        reads(database, """
                smallint ; 32767 ; INTEGER ; 32767
                oid ; 4000000000 ; BIGINT ; 4000000000
                numeric ; 2 / 3.0 ; DECIMAL(38, 10) ; 0.66666666666666666667
                numeric(3, -2) ; 1234 ; DECIMAL(5, 0) ; 1200
                numeric(60, 30) ; 2 / 3.0 ; DECIMAL(38, 10) ; 0.66666666666666666667
                fee ; 1.5 ; DECIMAL(6, 2) ; 1.5
                money ; 12.34 ; DECIMAL(21, 2) ; 12.34
                real ; 1.2345678 ; REAL ; 1.2345678
                float8 ; 'NaN' ; DOUBLE ; NaN
                char(5) ; 'ab' ; VARCHAR ; ab
                citext ; 'Ab' ; CITEXT ; Ab
                text COLLATE "de-x-icu" ; 'ä' ; VARCHAR ; ä
                mood ; 'Glad' ; ENUM('sad', 'Glad') ; Glad
                uuid ; 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' ; UUID ; a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
                json ; '{"a":1}' ; JSON ; {"a":1}
                jsonb ; '{"a":1}' ; JSON ; {"a": 1}
                integer[] ; '{1,NULL}' ; INTEGER[] ; [1,null]
                interval ; '1 month 2 hours' ; INTERVAL YEAR TO SECOND ; 1 mon 02:00:00
                point ; '(1,2)' ; OTHER ; (1,2)
                bit(3) ; '101' ; OTHER ; 101
                bytea ; '\\x00ff' ; VARBINARY ; 00ff
                date ; 'infinity' ; DATE ; infinity
                date ; '0001-02-03 BC' ; DATE ; 0000-02-03
                date ; '1582-10-10' ; DATE ; 1582-10-10
                time ; '23:59:59.999999' ; TIME ; 23:59:59.999999
                timestamp ; '-infinity' ; TIMESTAMP ; -infinity
                timestamp ; '2024-03-31 02:30:00.000001' ; TIMESTAMP ; 2024-03-31 02:30:00.000001
                timestamptz ; 'infinity' ; TIMESTAMP WITH TIME ZONE ; infinity
                timestamptz ; '2024-10-27 02:30:00+01' ; TIMESTAMP WITH TIME ZONE ; 2024-10-27 01:30:00
                """);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void mySql(String name) {
        reads(
                TestDatabases.create(name),
                """
                tinyint(1) ; 5 ; INTEGER ; 5
                tinyint unsigned ; 255 ; INTEGER ; 255
                int unsigned ; 4294967295 ; BIGINT ; 4294967295
                bigint unsigned ; 18446744073709551615 ; DECIMAL(20, 0) ; 18446744073709551615
                bit(1) ; 1 ; BOOLEAN ; true
                bit(9) ; 257 ; BIGINT ; 257
                bit(64) ; 18446744073709551615 ; DECIMAL(20, 0) ; 18446744073709551615
                year ; 2024 ; INTEGER ; 2024
                decimal(65, 30) ; 0.66666666666666 ; DECIMAL(38, 10) ; 0.66666666666666
                float ; 1.2345678 ; REAL ; 1.2345678
                double ; 0.30000000000000004 ; DOUBLE ; 0.30000000000000004
                char(5) ; 'ab' ; VARCHAR ; ab
                varchar(5) character set latin1 ; 'ä€' ; VARCHAR ; ä€
                enum('sad', 'Glad') ; 'Glad' ; ENUM('sad', 'Glad') ; Glad
                set('a', 'b') ; 'b,a' ; OTHER ; a,b
                point ; POINT(1, 2) ; OTHER ; POINT(1 2)
                varbinary(2) ; X'00ff' ; VARBINARY ; 00ff
                date ; '0000-00-00' ; DATE ; NULL
                date ; '1582-10-10' ; DATE ; 1582-10-10
                time(6) ; '23:59:59.999999' ; TIME ; 23:59:59.999999
                datetime ; '0000-00-00 00:00:00' ; TIMESTAMP ; NULL
                datetime(6) ; '2024-03-31 02:30:00.000001' ; TIMESTAMP ; 2024-03-31 02:30:00.000001
                datetime ; '1500-03-01 00:00:00' ; TIMESTAMP ; 1500-03-01 00:00:00
                timestamp null ; '2024-03-31 02:30:00' ; TIMESTAMP WITH TIME ZONE ; 2024-03-31 02:30:00
                """
                        + (name.equals("mysql")
                                ? "json ; '{\"a\":1}' ; JSON ; {\"a\": 1}"
                                : "uuid ; 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' ; UUID ; a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11"));
    }

    @Test
    void duckDb() {
        reads(TestDatabases.create("duckdb"), """
                UBIGINT ; 18446744073709551615 ; DECIMAL(20, 0) ; 18446744073709551615
                UUID ; 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' ; UUID ; a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
                BLOB ; from_hex('00ff') ; VARBINARY ; 00ff
                REAL ; 1.2345678 ; REAL ; 1.2345678
                DATE ; 'infinity' ; DATE ; infinity
                DATE ; '-infinity' ; DATE ; -infinity
                DATE ; '1582-10-10' ; DATE ; 1582-10-10
                TIME ; '23:59:59.999999' ; TIME ; 23:59:59.999999
                TIMESTAMP ; 'infinity' ; TIMESTAMP ; infinity
                TIMESTAMP ; '-infinity' ; TIMESTAMP ; -infinity
                TIMESTAMP ; '2024-03-31 02:30:00.000001' ; TIMESTAMP ; 2024-03-31 02:30:00.000001
                TIMESTAMP ; '1500-03-01 00:00:00.5' ; TIMESTAMP ; 1500-03-01 00:00:00.500000
                TIMESTAMP_NS ; '2024-01-01 00:00:00.123456789' ; TIMESTAMP ; 2024-01-01 00:00:00.123456
                TIMESTAMPTZ ; 'infinity' ; TIMESTAMP WITH TIME ZONE ; infinity
                TIMESTAMPTZ ; '2024-10-27 02:30:00+01' ; TIMESTAMP WITH TIME ZONE ; 2024-10-27 01:30:00
                TIMESTAMPTZ ; '2024-10-27 02:30:00+02' ; TIMESTAMP WITH TIME ZONE ; 2024-10-27 00:30:00
                """);
    }

    @Test
    @EnabledIfSystemProperty(named = "mullion.test.trino", matches = "true")
    void trino() {
        reads(TestDatabases.create("trino"), """
                tinyint ; TINYINT '127' ; INTEGER ; 127
                real ; REAL '1.2345678' ; REAL ; 1.2345678
                double ; nan() ; DOUBLE ; NaN
                char(5) ; 'ab' ; VARCHAR ; ab
                uuid ; UUID 'A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11' ; UUID ; a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
                json ; JSON '{"a":1}' ; JSON ; {"a":1}
                array(integer) ; ARRAY[1, NULL] ; INTEGER[] ; [1,null]
                row(time time(0), n integer) ; ROW(TIME '10:00:00', 1) ; ROW(time TIME, n INTEGER) ; {"time":"10:00:00","n":1}
                varbinary ; X'00ff' ; VARBINARY ; 00ff
                date ; DATE '1582-10-10' ; DATE ; 1582-10-10
                time(9) ; TIME '23:59:59.999999999' ; TIME ; 23:59:59.999999
                timestamp(0) ; TIMESTAMP '2024-03-31 02:30:00' ; TIMESTAMP ; 2024-03-31 02:30:00
                timestamp(9) ; TIMESTAMP '1500-03-01 00:00:00.123456789' ; TIMESTAMP ; 1500-03-01 00:00:00.123456
                timestamp(3) with time zone ; TIMESTAMP '2024-10-27 02:30:00 +01:00' ; TIMESTAMP WITH TIME ZONE ; 2024-10-27 01:30:00
                """);
    }

    @Test
    void postgreSqlMisfits() {
        TestDatabase database = TestDatabases.create("postgresql");
        misfit(database, "nan", "numeric(6, 2)", "1.5", "NaN", "NaN");
        misfit(database, "endless", "numeric", "1.5", "Infinity", "Infinity");
        misfit(database, "huge", "numeric", "1.5", "1e38", "1" + "0".repeat(38));
        misfit(database, "midnight", "time", "10:00:00", "24:00:00", "24:00:00");
    }

    /** MariaDB cannot be made to repeat a value in an error. */
    @ParameterizedTest
    @ValueSource(strings = {"mysql", "mariadb"})
    void mySqlMisfits(String name) {
        TestDatabase database = TestDatabases.create(name);
        boolean named = name.equals("mysql");
        if (named) {
            misfit(database, "huge", "decimal(65, 10)", "1.5", "1e38", "1" + "0".repeat(38));
        }
        misfit(database, "long_time", "time", "10:00:00", "25:00:00", named ? "25:00:00" : "holds");
        misfit(database, "no_day", "date", "2024-01-01", "2024-01-00", named ? "2024-01-00" : "holds");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb"})
    void aDeclaredTypeRoundsAndChecksInPushedSqlToo(String name) {
        TestDatabase database = TestDatabases.create(name);
        database.createTable(
                "t", "x DECIMAL(10, 3), wide DECIMAL(60, 20)", "(1.005, 0.12345), (1.005, 0.12345), (1000, 1)");
        Map<String, ?> options = Map.of(
                "numeric_scale",
                2,
                "on_misfit",
                "as_null",
                "tables",
                Map.of("t", Map.of("columns", Map.of("x", "DECIMAL(4, 2)"))));
        try (Federation federation = new Federation(database.config("db", options))) {
            federation.pushes("SELECT SUM(x), COUNT(x), SUM(wide) FROM db.t", "2.02 2 1.24");
            federation.pushes(
                    "SELECT x, wide FROM db.t WHERE x = 1.01 OR x IS NULL ORDER BY x", "1.01 0.12, 1.01 0.12, NULL 1");
            assertThat(federation.rows("auto", "EXPLAIN SELECT wide FROM db.t"))
                    .contains("further decimals are rounded");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgresql", "mysql", "mariadb", "duckdb", "sqlite", "h2"})
    void aDailyBucketFollowsAChangeOfClocks(String name) {
        TestDatabase database = TestDatabases.create(name);
        database.createTable(
                "hours", "at_time " + (name.equals("sqlite") ? "TIMESTAMPTZ" : "TIMESTAMP WITH TIME ZONE"), "");
        Instant midnightInBerlin = Instant.parse("2024-03-29T23:00:00Z");
        database.insert(
                "hours",
                IntStream.range(0, 48)
                        .mapToObj(hour -> List.of(midnightInBerlin.plusSeconds(3600L * hour)))
                        .toList());
        try (Federation federation = new Federation(database.config("db"))) {
            String query =
                    "SELECT time_bucket(INTERVAL '1 day', at_time, 'Europe/Berlin'), COUNT(*) FROM db.hours GROUP BY 1 ORDER BY 1";
            Federation.Plan plan =
                    federation.answers(query, "2024-03-29 23:00:00 24, 2024-03-30 23:00:00 23, 2024-03-31 22:00:00 1");
            assertThat(plan.kept().isEmpty())
                    .as("%s", plan)
                    .isEqualTo(plan.sent().contains("Europe/Berlin"));
            if (name.equals("postgresql")) {
                assertThat(plan.kept()).isEmpty();
            }
        }
    }

    /** A line is: the native type ; a value in the database's SQL ; the planned type ; the value as read. */
    private static void reads(TestDatabase database, String lines) {
        List<String[]> cases = lines.lines().map(line -> line.split(" ; ", -1)).toList();
        run(
                database,
                IntStream.range(0, cases.size())
                        .mapToObj(index -> "c" + index + " " + cases.get(index)[0])
                        .collect(Collectors.joining(", ", "CREATE TABLE t (", ")")),
                cases.stream().map(parts -> parts[1]).collect(Collectors.joining(", ", "INSERT INTO t VALUES (", ")")));
        try (Federation federation = new Federation(database.config("db"))) {
            List<Column> columns = federation
                    .schema()
                    .table(federation.schema().defaultSchemaName(), "t")
                    .columns();
            assertAll(IntStream.range(0, cases.size()).mapToObj(index -> () -> {
                String[] parts = cases.get(index);
                assertThat(Types.name(columns.get(index).type())).as(parts[0]).isEqualTo(parts[2]);
                federation.pushes("SELECT c" + index + " FROM db.t", parts[3]);
                // Not every source can tell such values apart as the engine does.
                Kind kind = Kind.of(columns.get(index).type());
                assertThat(federation
                                .answers(
                                        "SELECT c" + index + " FROM (SELECT * FROM db.t LIMIT 5) q GROUP BY 1",
                                        parts[3])
                                .kept())
                        .hasSizeLessThanOrEqualTo(kind.holdsJson() ? 1 : 0);
            }));
        }
    }

    private static void misfit(
            TestDatabase database, String table, String type, String good, String bad, String shown) {
        run(
                database,
                "CREATE TABLE " + table + " (amount " + type + ")",
                "INSERT INTO " + table + " VALUES ('" + good + "'), ('" + bad + "')");
        String scan = "SELECT amount FROM db." + table + " ORDER BY amount";
        String total = "SELECT MAX(amount), COUNT(amount) FROM db." + table;
        try (Federation strict = new Federation(database.config("db"));
                Federation lenient = new Federation(database.config("db", Map.of("on_misfit", "as_null")))) {
            strict.fails(scan, ErrorCode.MISFIT, "db." + table, "amount", shown, "on_misfit: as_null");
            strict.fails(total, ErrorCode.MISFIT, "db." + table, "amount", shown, "on_misfit: as_null");
            lenient.pushes(scan, good + ", NULL");
            lenient.pushes(total, good + " 1");
        }
    }

    /** MySQL's default mode refuses to store zero dates. */
    private static void run(TestDatabase database, String... statements) {
        Stream<String> mode =
                database.name().matches("mysql|mariadb") ? Stream.of("SET sql_mode = ''") : Stream.empty();
        database.execute(Stream.concat(mode, Stream.of(statements)).toArray(String[]::new));
    }
}
