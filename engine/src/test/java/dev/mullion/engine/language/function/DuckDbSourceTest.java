package dev.mullion.engine.language.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.dialects.capability.Fault;
import dev.mullion.dialects.capability.Feature;
import dev.mullion.dialects.capability.NativeColumn;
import dev.mullion.dialects.capability.Profile;
import dev.mullion.dialects.capability.ReadOptions;
import dev.mullion.dialects.capability.StoredColumn;
import dev.mullion.dialects.capability.Version;
import dev.mullion.dialects.duckdb.DuckDb;
import dev.mullion.plan.type.TypeNames;
import dev.mullion.plan.type.Types;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import org.apache.calcite.rel.type.RelDataType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The DuckDB dialect's table, and its reading of stored columns, on a real DuckDB. */
class DuckDbSourceTest {
    private static final DuckDb DIALECT = new DuckDb();

    private static Connection connection;

    @BeforeAll
    static void open() throws SQLException {
        connection = DriverManager.getConnection("jdbc:duckdb:");
        for (String setting : DIALECT.sessionSetup(Version.LATEST)) {
            execute(setting);
        }
    }

    @AfterAll
    static void close() throws SQLException {
        connection.close();
    }

    @Test
    void takesEveryFeatureButThoseThatSqlCannotSay() {
        assertThat(Feature.all())
                .filteredOn(feature -> !Profile.of(DIALECT).support(feature).isPushed())
                .extracting(Feature::id)
                .containsExactlyInAnyOrder("window.ewma.double", "window.ewmvar.double");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
            UTINYINT | 255 | INTEGER | 255
            UINTEGER | 4294967295 | BIGINT | 4294967295
            UBIGINT | 18446744073709551615 | DECIMAL(20, 0) | 18446744073709551615
            HUGEINT | -5 | DECIMAL(38, 0) | -5
            BIGNUM | 12345678901234567890123 | DECIMAL(38, 0) | 12345678901234567890123
            DECIMAL(5,2) | 1.5 | DECIMAL(5, 2) | 1.50
            FLOAT | 1.1 | REAL | 1.1
            UUID | '00000000-0000-0000-0000-00000000000a' | UUID | 00000000-0000-0000-0000-00000000000a
            ENUM('b', 'a') | 'a' | ENUM('b', 'a') | a
            INTERVAL | '1 day' | INTERVAL YEAR TO SECOND | 1 day
            BIT | '101' | OTHER | 101
            TIMETZ | '01:02:03+02' | OTHER | 01:02:03+02
            JSON | '{"a":1}' | JSON | {"a":1}
            INTEGER[] | [1, NULL] | INTEGER[] | [1,null]
            INTEGER[2] | [1, 2] | INTEGER[] | [1,2]
            STRUCT(a VARCHAR) | {a: 'x'} | ROW(a VARCHAR) | {"a":"x"}
            MAP(VARCHAR, INTEGER) | MAP {'k': 1} | MAP(VARCHAR, INTEGER) | {"k":1}
            TIME | '23:59:59' | TIME | 23:59:59
            TIME_NS | '12:00:00.9999999' | TIME | 12:00:00.999999
            TIMESTAMP_S | '2026-01-01 01:02:03' | TIMESTAMP | 2026-01-01 01:02:03
            TIMESTAMP_NS | '1969-12-31 23:59:59.9999999' | TIMESTAMP | 1969-12-31 23:59:59.999999
            TIMESTAMPTZ | '2026-01-01 01:00:00+01' | TIMESTAMP WITH TIME ZONE | 2026-01-01 00:00:00+00
            """)
    void readsEachType(String stored, String value, String type, String text) throws SQLException {
        StoredColumn column = column(stored, value, Optional.empty(), false);
        assertThat(Types.name(column.column().type())).isEqualTo(type);
        assertThat(first("CAST(" + column.read().apply("c") + " AS VARCHAR)")).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
            VARCHAR | '12' | INTEGER | 12
            DOUBLE | 1.005 | DECIMAL(5,2) | 1.01
            INTEGER | 7 | VARCHAR | 7
            INTEGER | 1 | BOOLEAN | true
            VARCHAR | '2026-01-01T01:00+01' | TIMESTAMPTZ | 2026-01-01 00:00:00+00
            TIMESTAMP | '2026-01-01 01:00:00' | TIMESTAMPTZ | 2026-01-01 01:00:00+00
            HUGEINT | 170141183460469231731687303715884105727 | VARCHAR | 170141183460469231731687303715884105727
            """)
    void readsADeclaredType(String stored, String value, String declared, String text) throws SQLException {
        StoredColumn column = column(stored, value, TypeNames.parse(declared), false);
        assertThat(first("CAST(" + column.read().apply("c") + " AS VARCHAR)")).isEqualTo(text);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " | ", quoteCharacter = '`', textBlock = """
            HUGEINT | 170141183460469231731687303715884105727 | DECIMAL(38, 0)
            TIME | 24:00:00 | TIME
            VARCHAR | n/a | INTEGER
            DOUBLE | 1.5 | INTEGER
            DOUBLE | inf | INTEGER
            DOUBLE | nan | DECIMAL(5, 2)
            VARCHAR | {x | JSON
            """)
    void aMisfitIsAnErrorOrNull(String stored, String value, String type) throws SQLException {
        StoredColumn strict = column(stored, "'" + value + "'", TypeNames.parse(type), false);
        assertThatThrownBy(() -> first(strict.read().apply("c")))
                .satisfies(failure -> assertThat(DIALECT.fault("", 0, failure.getMessage()))
                        .contains(new Fault.Found(
                                Fault.MISFIT, "column c of d.t holds '" + value + "', which is not " + type)));
        assertThat(first(column(stored, "'" + value + "'", TypeNames.parse(type), true)
                        .read()
                        .apply("c")))
                .isNull();
        assertThat(first(column(stored, "NULL", TypeNames.parse(type), false)
                        .read()
                        .apply("c")))
                .isNull();
    }

    @Test
    void aDeclaredCollationIsUndoneAndOnlyThen() throws SQLException {
        StoredColumn collated = column("VARCHAR COLLATE NOCASE", "'a'", Optional.empty(), false);
        assertThat(first(collated.compared().apply("c") + " = 'A'")).isEqualTo("false");
        assertThat(column("VARCHAR", "'a'", Optional.empty(), false).read().apply("c"))
                .isEqualTo("c");
    }

    @Test
    void estimatesRows() throws SQLException {
        execute("CREATE OR REPLACE TABLE t AS SELECT * FROM range(42)");
        assertThat(askAboutTable(DIALECT.rowEstimateQuery().orElseThrow(), 1)).isEqualTo("42");
    }

    private static StoredColumn column(String type, String value, Optional<RelDataType> declared, boolean asNull)
            throws SQLException {
        execute("CREATE OR REPLACE TABLE t (c " + type + "); INSERT INTO t VALUES (" + value + ")");
        String collation = askAboutTable(DIALECT.columnQuery(Version.LATEST).orElseThrow(), 2);
        try (ResultSet found = connection.getMetaData().getColumns(null, "main", "t", "c")) {
            assertThat(found.next()).isTrue();
            NativeColumn column = new NativeColumn(
                    "d.t",
                    "c",
                    found.getInt("DATA_TYPE"),
                    found.getString("TYPE_NAME"),
                    found.getInt("COLUMN_SIZE"),
                    found.getInt("DECIMAL_DIGITS"),
                    true,
                    collation);
            return DIALECT.column(column, new ReadOptions(Version.LATEST, ReadOptions.Scale.USUAL, asNull, declared));
        }
    }

    private static String askAboutTable(String query, int column) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            statement.setString(1, "main");
            statement.setString(2, "t");
            try (ResultSet result = statement.executeQuery()) {
                return result.next() ? result.getString(column) : "";
            }
        }
    }

    private static String first(String expression) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery("SELECT " + expression + " FROM t")) {
            assertThat(result.next()).isTrue();
            return result.getString(1);
        }
    }

    private static void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
