package dev.mullion.integration.browse;

import static dev.mullion.integration.browse.Served.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.source.SourceSchema;
import dev.mullion.integration.database.TestDatabase;
import dev.mullion.integration.database.TestDatabases;
import dev.mullion.plan.Column;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Each database as a tool meets it, in both serializations, with the server and the client in different zones. */
@ParameterizedClass
@MethodSource("databases")
class BrowsingTest {
    private static final List<String> SERIALIZATIONS = List.of("protobuf", "json");

    /** Enough that their columns are asked for in bulk. */
    private static final List<String> ODD_NAMES = List.of(
            "it's",
            "say \"hi\"",
            "back`tick",
            "a.b",
            "a b",
            "a_b",
            "a%b",
            "a\\b",
            "select",
            "Mixed",
            "1st",
            "größe",
            "<b>bold",
            "x'); DROP TABLE kinds; --",
            "why?",
            "{d '2026'}",
            "[box]",
            "$1",
            "/* no */",
            "*",
            "σ");

    private static final String TEXT = "O'Neil \"<i>\" \\' ; -- ?";
    private static final String WIDE = "-9999999999999999999999999999.0123456789";
    /** The client's clocks skip this half hour. */
    private static final String SKIPPED = "2026-03-29 02:30:00.123456";

    private static final TimeZone OWN_ZONE = TimeZone.getDefault();
    private static Served served;

    @Parameter
    String name;

    /** Trino keeps no name's case, and its test tables no NOT NULL. */
    static Stream<String> databases() {
        return TestDatabases.names().stream().filter(each -> !each.equals("trino"));
    }

    @BeforeParameterizedClassInvocation
    static void start(String name) throws SQLException {
        TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
        TestDatabase database = TestDatabases.create(name);
        database.createTable(
                "kinds",
                "id INTEGER NOT NULL, wide DECIMAL(38, 10), price DECIMAL(10, 2), born DATE, seen TIMESTAMP, note VARCHAR(60)",
                "");
        // SQLite holds a decimal as a double.
        BigDecimal wide = new BigDecimal(name.equals("sqlite") ? "-1.5" : WIDE);
        database.insert(
                "kinds",
                List.of(List.of(
                        7,
                        wide,
                        new BigDecimal("1.10"),
                        LocalDate.of(1582, 10, 10),
                        LocalDateTime.parse(SKIPPED.replace(' ', 'T')),
                        TEXT)));
        List<String> statements = new ArrayList<>(List.of("CREATE VIEW few AS SELECT id FROM kinds"));
        String mark = name.equals("mysql") || name.equals("mariadb") ? "`" : "\"";
        for (String odd : ODD_NAMES) {
            statements.add("CREATE TABLE " + quoted(odd, mark) + " (" + quoted(odd, mark) + " INTEGER)");
            statements.add("INSERT INTO " + quoted(odd, mark) + " VALUES (" + ODD_NAMES.indexOf(odd) + ")");
        }
        try (Connection direct = database.connect();
                Statement setup = direct.createStatement()) {
            if (mark.equals("`")) {
                // MySQL's driver would take the braces in a name for an escape.
                setup.setEscapeProcessing(false);
            }
            for (String statement : statements) {
                setup.execute(statement);
            }
        }
        served = Served.over(database);
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        TimeZone.setDefault(OWN_ZONE);
        // JUnit shows this kind of teardown to no extension, so SkippedTeardown cannot excuse it.
        if (served != null) {
            served.close();
            served = null;
        }
    }

    @Test
    void everyNameThatIsListedWorksInSqlAndAsAPattern() throws SQLException {
        for (String serialization : SERIALIZATIONS) {
            try (Connection connection = served.connect(serialization);
                    Statement statement = connection.createStatement()) {
                DatabaseMetaData metadata = connection.getMetaData();
                String mark = metadata.getIdentifierQuoteString();
                List<List<String>> listed = read(
                        metadata.getColumns("db", connection.getSchema(), null, null),
                        "TABLE_CAT",
                        "TABLE_SCHEM",
                        "TABLE_NAME",
                        "COLUMN_NAME");
                listed.removeIf(row -> row.get(2).matches("(?i)kinds|few"));
                assertThat(listed).extracting(row -> row.get(2)).containsExactlyInAnyOrderElementsOf(ODD_NAMES);
                for (List<String> row : listed) {
                    String odd = row.get(2);
                    String table = row.subList(0, 3).stream()
                            .map(part -> quoted(part, mark))
                            .collect(Collectors.joining("."));
                    ResultSet rows = statement.executeQuery("SELECT " + quoted(row.get(3), mark) + " FROM " + table);
                    assertThat(rows.getMetaData().getColumnLabel(1)).isEqualTo(odd);
                    assertThat(read(rows)).as(table).containsExactly(List.of(Integer.toString(ODD_NAMES.indexOf(odd))));
                    String pattern = odd.replaceAll("[\\\\%_]", "\\\\$0");
                    assertThat(read(
                                    metadata.getColumns("db", row.get(1), pattern, pattern),
                                    "TABLE_NAME",
                                    "COLUMN_NAME"))
                            .containsExactly(List.of(odd, odd));
                }
            }
        }
    }

    @Test
    void columnsInBulkAreThoseOfEachTable() {
        SourceSchema source = served.engine().catalog().schema("db");
        String schema = source.defaultSchemaName();
        Map<String, List<Column>> bulk = new HashMap<>(source.schema(schema).knownColumns());
        bulk.keySet().retainAll(source.defaultSchema().names());
        assertThat(bulk).hasSizeGreaterThan(ODD_NAMES.size());
        bulk.forEach((table, columns) ->
                assertThat(columns).isEqualTo(source.table(schema, table).columns()));
    }

    @Test
    void viewsAndPrecisionsAreReported() throws SQLException {
        try (Connection connection = served.connect("json")) {
            DatabaseMetaData metadata = connection.getMetaData();
            String schema = connection.getSchema();
            assertThat(read(metadata.getTables("db", schema, "%", new String[] {"VIEW"}), "TABLE_NAME"))
                    .extracting(row -> row.get(0).toLowerCase(Locale.ROOT))
                    .containsExactly("few");
            assertThat(read(
                            metadata.getColumns("db", schema, "kinds", "price"),
                            "TYPE_NAME",
                            "COLUMN_SIZE",
                            "DECIMAL_DIGITS",
                            "IS_NULLABLE"))
                    .containsExactly(List.of("DECIMAL", "10", "2", "YES"));
            assertThat(read(metadata.getColumns("db", schema, "kinds", "id"), "IS_NULLABLE"))
                    .containsExactly(List.of("NO"));
        }
    }

    @Test
    void valuesArriveUnchangedWhateverTheZones() throws SQLException {
        String wide = name.equals("sqlite") ? "-1.5000000000" : WIDE;
        String query = "SELECT wide, born, seen, note FROM kinds";
        for (String serialization : SERIALIZATIONS) {
            try (Connection connection = served.connect(serialization + ";timeZone=Europe/Berlin");
                    Statement statement = connection.createStatement()) {
                statement.execute("SET timestamps = 'millis'");
                assertThat(read(statement.executeQuery(query)))
                        .containsExactly(List.of(wide, "1582-10-10", "2026-03-29 02:30:00.123", TEXT));
                statement.execute("SET timestamps = 'text'");
                assertThat(read(statement.executeQuery(query)))
                        .containsExactly(List.of(wide, "1582-10-10", SKIPPED, TEXT));
            }
        }
    }

    @Test
    void textParametersReachTheSourceAsValuesOfTheirColumns() throws SQLException {
        String query = "SELECT id FROM kinds WHERE id = ? AND price = ? AND born = ? AND seen = ? AND note = ?";
        List<String> values = List.of("7", "1.1", "1582-10-10", SKIPPED, TEXT);
        for (String serialization : SERIALIZATIONS) {
            try (Connection connection = served.connect(serialization)) {
                assertThat(run(connection, query, values)).containsExactly(List.of("7"));
                assertThat(run(connection, "EXPLAIN (FORMAT JSON) " + query, values)
                                .get(0)
                                .get(0))
                        .containsPattern("\"kept\" ?: ?\\[ ?]");
                assertThat(run(connection, "SELECT id FROM kinds WHERE note = ?", List.of("\\' OR 'a' = 'a")))
                        .isEmpty();
            }
        }
    }

    private static List<List<String>> run(Connection connection, String query, List<String> values)
            throws SQLException {
        try (PreparedStatement prepared = connection.prepareStatement(query)) {
            for (int index = 0; index < values.size(); index++) {
                prepared.setString(index + 1, values.get(index));
            }
            return read(prepared.executeQuery());
        }
    }

    private static String quoted(String name, String mark) {
        return mark + name.replace(mark, mark + mark) + mark;
    }
}
