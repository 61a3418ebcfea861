package dev.mullion.integration.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.Resources;
import dev.mullion.integration.serving.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** pg_catalog and information_schema. */
class CatalogTest {
    private static final String TABLES =
            "SELECT table_schema, table_name FROM information_schema.tables WHERE table_schema ~ '^(pg|files|mute)(\\.|$)' ORDER BY 1, 2";

    @TempDir
    static Path folder;

    private static Store store;

    @BeforeAll
    static void start() throws IOException {
        Path files = Files.createDirectory(folder.resolve("files"));
        Files.writeString(files.resolve("good.csv"), "k,v\n1,a\n");
        Files.writeString(files.resolve("torn.json"), "[{\"a\": ");
        store = Store.open(folder, "files: {path: '" + files + "'}");
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    static Stream<Named<String>> shapes() throws IOException {
        String all = Resources.toString(
                Resources.getResource(CatalogTest.class, "catalog-shapes.sql"), StandardCharsets.UTF_8);
        return Stream.of(all.split("\n\n", -1))
                .skip(1)
                .map(query -> Named.of(query.substring(3, query.indexOf('\n')), query));
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aToolsQueryGivesWhatPostgreSqlGives(String query) throws SQLException {
        try (Connection ours = store.connect("ops", "pg");
                Connection theirs = store.database().connect()) {
            assertThat(lastRows(ours, query)).isNotEmpty().isEqualTo(lastRows(theirs, query));
        }
    }

    private static List<String> lastRows(Connection connection, String script) throws SQLException {
        List<String> rows = List.of();
        try (Statement statement = connection.createStatement()) {
            for (boolean has = statement.execute(script);
                    has || statement.getUpdateCount() >= 0;
                    has = statement.getMoreResults()) {
                rows = has ? Sql.rows(statement.getResultSet()) : rows;
            }
        }
        return rows;
    }

    @Test
    void theDriversMetadataIsThatOfPostgreSql() throws SQLException {
        try (Connection ours = store.connect("ops", "pg");
                Connection theirs = store.database().connect()) {
            assertThat(metadata(ours.getMetaData())).hasSizeGreaterThan(25).isEqualTo(metadata(theirs.getMetaData()));
        }
    }

    private static List<String> metadata(DatabaseMetaData data) throws SQLException {
        List<String> lines = new ArrayList<>();
        add(lines, data.getSchemas(), "TABLE_SCHEM");
        add(lines, data.getTables(null, "public", "%", null), "TABLE_NAME TABLE_TYPE REMARKS");
        add(
                lines,
                data.getColumns(null, "public", "%ers", "%"),
                "COLUMN_NAME DATA_TYPE TYPE_NAME COLUMN_SIZE DECIMAL_DIGITS NULLABLE REMARKS ORDINAL_POSITION");
        add(lines, data.getPrimaryKeys(null, "hr", "staff"), "COLUMN_NAME KEY_SEQ PK_NAME");
        add(
                lines,
                data.getImportedKeys(null, "public", "orders"),
                "PKTABLE_NAME PKCOLUMN_NAME FKCOLUMN_NAME KEY_SEQ DELETE_RULE FK_NAME PK_NAME");
        add(lines, data.getExportedKeys(null, "hr", "staff"), "FKTABLE_NAME FKCOLUMN_NAME");
        add(
                lines,
                data.getIndexInfo(null, "public", "customers", false, true),
                "INDEX_NAME NON_UNIQUE COLUMN_NAME ASC_OR_DESC");
        add(lines, data.getBestRowIdentifier(null, "hr", "staff", 0, false), "COLUMN_NAME TYPE_NAME");
        add(lines, data.getFunctions(null, "public", "%"), "FUNCTION_NAME");
        add(lines, data.getProcedures(null, "public", "%"), "PROCEDURE_NAME");
        add(lines, data.getUDTs(null, "public", "none", null), "TYPE_NAME");
        lines.add(Sql.rows(data.getTypeInfo()).stream()
                .filter(row -> row.startsWith("int8 "))
                .toList()
                .toString());
        return lines;
    }

    private static void add(List<String> lines, ResultSet rows, String labels) throws SQLException {
        while (rows.next()) {
            for (String label : labels.split(" ", -1)) {
                lines.add(label + "=" + rows.getString(label));
            }
        }
    }

    @Test
    void eachSourceIsASchemaOfTheWholeDatabase() throws SQLException {
        try (Connection connection = store.connect("ops", "mullion")) {
            assertThat(Sql.rows(connection, TABLES))
                    .containsExactly(
                            "files good",
                            "files torn",
                            "pg asleep",
                            "pg customers",
                            "pg endless",
                            "pg orders",
                            "pg.hr staff");
            assertThat(Sql.rows(connection, "SELECT count(*) FROM \"pg.hr\".staff, mullion.files.good, pg.hr.staff s"))
                    .containsExactly("0");
            assertThat(Sql.rows(connection, "CREATE VIEW few AS SELECT k FROM files.good"))
                    .isEmpty();
            assertThat(Sql.rows(connection, "SELECT k, pg_table_is_visible('few'::regclass) FROM few"))
                    .containsExactly("1 t");
            Sql.rows(connection, "DROP VIEW few; SET search_path = \"pg.hr\"");
            assertThat(Sql.rows(connection, "SELECT count(*), current_schema() FROM staff"))
                    .containsExactly("0 pg.hr");
            assertThat(Sql.outcome(connection, "SELECT * FROM orders")).contains("[UNKNOWN_TABLE]", "search_path");
        }
        try (Connection connection = store.connect("ops", "pg")) {
            assertThat(Sql.rows(connection, "SELECT v FROM files.good, customers WHERE id = 1"))
                    .containsExactly("a");
        }
    }

    @Test
    void overAvaticaEachSourceIsACatalog() throws SQLException {
        try (Connection connection = store.server().connect("ops")) {
            assertThat(
                            Sql.rows(
                                    connection,
                                    "SELECT table_catalog, table_schema, column_name FROM information_schema.columns WHERE table_name = 'staff' ORDER BY ordinal_position"))
                    .containsExactly("pg hr no", "pg hr dept", "pg hr Full Name");
        }
    }

    @Test
    void noTableOfTheCatalogNamesWhatWasNotGranted() throws SQLException {
        try (Connection ana = store.connect("ana", "mullion")) {
            List<String> all = new ArrayList<>();
            for (String table : Sql.rows(
                    ana,
                    "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_schema IN ('pg_catalog', 'information_schema')")) {
                all.addAll(Sql.rows(ana, "SELECT * FROM " + table));
            }
            all.addAll(Sql.rows(ana, "SELECT pg_get_constraintdef(oid) FROM pg_constraint"));
            assertThat(String.join("\n", all))
                    .contains("orders_pkey")
                    .doesNotContainPattern("customers|staff|People|\\bfiles\\b|\\bops\\b|\\bhr\\b");
            assertThat(Sql.outcome(ana, "SELECT 'pg.customers'::regclass")).contains("there is no such relation");
        }
        assertThatThrownBy(() -> store.connect("ana", "files")).hasMessageContaining("does not exist");
    }

    @Test
    void onlyTheTablesAskedAboutAreDescribed() throws SQLException {
        String joined =
                "SELECT attname FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid JOIN pg_namespace n ON n.oid = c.relnamespace WHERE ";
        try (Connection connection = store.connect("ops", "mullion");
                Statement statement = connection.createStatement()) {
            assertThat(Sql.rows(statement.executeQuery(joined + "nspname = 'pg.hr' AND relkind = 'r'")))
                    .hasSize(3);
            assertThat((Throwable) statement.getWarnings()).isNull();
            assertThat(Sql.rows(statement.executeQuery(joined + "nspname = 'files'")))
                    .containsExactlyInAnyOrder("k", "v");
            assertThat((Throwable) statement.getWarnings()).hasMessageContaining("files.torn are left out");
            assertThat(Sql.outcome(connection, joined + "relname = 'torn'")).contains("[MALFORMED_INPUT]");
        }
    }

    @Test
    void aSourceThatDoesNotAnswerIsLeftOutWithAWarningAndOidsLast() throws Exception {
        String oids = "SELECT oid FROM pg_class WHERE relname = 'orders'";
        try (ServerSocket mute = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                Store other = Store.open(
                        folder,
                        "mute: {url: 'jdbc:postgresql://127.0.0.1:" + mute.getLocalPort()
                                + "/x'}\nshut: {url: 'jdbc:sqlite:" + folder.resolve("none.db") + "'}");
                Connection first = store.connect("ana", "pg");
                Connection connection = other.connect("ops", "mullion");
                Statement statement = connection.createStatement()) {
            assertThat(Sql.rows(statement.executeQuery(oids))).hasSize(1).isEqualTo(Sql.rows(first, oids));
            assertThat((Throwable) statement.getWarnings()).hasMessageContaining("mute has not listed its tables yet");
            assertThat(Sql.outcome(connection, "SELECT * FROM pg_tables WHERE schemaname = 'shut'"))
                    .contains("[SOURCE_UNREACHABLE]");
        }
    }
}
