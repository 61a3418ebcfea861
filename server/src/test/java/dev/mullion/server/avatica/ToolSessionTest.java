package dev.mullion.server.avatica;

import static dev.mullion.server.endpoint.TestServer.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.server.endpoint.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What a BI tool does around its queries, in each serialization. */
@ParameterizedClass
@ValueSource(strings = {"protobuf", "json"})
class ToolSessionTest {
    private static TestServer server;

    @Parameter
    String serialization;

    private Connection connection;
    private Statement statement;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder);
        try (Connection direct = DriverManager.getConnection(server.urls().get("big"));
                Statement setup = direct.createStatement()) {
            setup.execute("""
                    CREATE SCHEMA archive; CREATE TABLE archive.odd AS SELECT 'archived' AS word;
                    CREATE SCHEMA lite; CREATE TABLE lite.ticks (id INTEGER); CREATE TABLE lite.own AS SELECT 5 AS n""");
        }
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    @BeforeEach
    void connect() throws SQLException {
        connection = server.connect(serialization);
        statement = connection.createStatement();
    }

    @AfterEach
    void disconnect() throws SQLException {
        connection.close();
    }

    @Test
    void theDefaultCatalogAndSchemaSettleShortNames() throws SQLException {
        assertThat(connection.getCatalog()).isNull();
        connection.setCatalog("H2");
        assertThat(List.of(connection.getCatalog(), connection.getSchema())).containsExactly("h2", "PUBLIC");
        assertThat(rows("SELECT COUNT(*) FROM ticks JOIN PUBLIC.names USING (ticker) JOIN lite.ticks l USING (id)"))
                .containsExactly("12");
        assertThatThrownBy(() -> rows("SELECT * FROM odd")).hasMessageContaining("unknown table H2.odd");

        connection.setCatalog("big");
        assertThat(connection.getSchema()).isEqualTo("main");
        connection.setSchema("archive");
        assertThat(rows("SELECT * FROM odd")).containsExactly("archived");
        assertThat(rows("π word (odd)")).containsExactly("archived");
        assertThat(rows("SELECT low < 0 FROM big.odd")).containsExactly("true");

        connection.setCatalog("duck");
        assertThat(rows("SELECT COUNT(*) FROM names")).containsExactly("3");
    }

    @Test
    void aSchemaNamedLikeASourceIsNeverTakenForIt() throws SQLException {
        connection.setCatalog("big");
        assertThatThrownBy(() -> rows("SELECT * FROM lite.ticks")).hasMessageContaining("[AMBIGUOUS_NAME]");
        assertThat(rows("SELECT n FROM lite.own")).containsExactly("5");
        assertThat(rows("SELECT COUNT(*) FROM lite.names")).containsExactly("3");
        assertThat(rows("SELECT COUNT(*) FROM lite.main.ticks")).containsExactly("12");
    }

    @Test
    void aSetOutlastsWhatTheDriverSendsBack() throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("catalog", "h2");
        try (Connection tool = DriverManager.getConnection(
                        server.endpoint().jdbcUrl().replace("protobuf", serialization), properties);
                Statement own = tool.createStatement()) {
            assertThat(tool.getCatalog()).isEqualTo("h2");
            own.execute("SET catalog = big; SET schema = archive");
            tool.setAutoCommit(false);
            assertThat(lines(own.executeQuery("SELECT * FROM odd"))).containsExactly("archived");
            assertThat(tool.getCatalog()).isEqualTo("big");
        }
    }

    @Test
    void aDefaultCatalogThatIsDownOrUnknownLeavesFullNamesWorking() throws SQLException {
        connection.setCatalog("down");
        assertThat(rows("SELECT COUNT(*) FROM h2.PUBLIC.names")).containsExactly("3");
        assertThat(rows("SELECT status FROM system.sources WHERE name = 'down'"))
                .containsExactly("down");
        connection.setCatalog("dukc");
        assertThatThrownBy(() -> rows("SELECT * FROM names")).hasMessageContaining("no source dukc; did you mean duck");
        assertThat(rows("SELECT COUNT(*) FROM h2.names")).containsExactly("3");
    }

    @Test
    void timestampsAsTextKeepMicrosecondsAndSaySo() throws SQLException {
        statement.execute("SET timestamps = 'text'; SET time_zone = 'Asia/Tokyo'");
        PreparedStatement prepared = connection.prepareStatement(
                "SELECT fine, moment, CAST(fine AS TIME), CAST(never AS TIMESTAMP) FROM big.odd WHERE fine = ?");
        assertThat(prepared.getMetaData().getColumnType(1)).isEqualTo(java.sql.Types.VARCHAR);
        prepared.setString(1, "2026-01-01 12:00:00.123456");
        assertThat(lines(prepared.executeQuery()))
                .containsExactly("2026-01-01 12:00:00.123456 2026-07-01 21:00:00 12:00:00.123456 infinity");
        assertThat(lines(connection.getMetaData().getColumns("big", "main", "odd", "fine"), "DATA_TYPE", "TYPE_NAME"))
                .containsExactly(java.sql.Types.VARCHAR + " TIMESTAMP");
        assertThat(rows("SET timestamps = millis; SELECT fine FROM big.odd"))
                .containsExactly("2026-01-01 12:00:00.123");
    }

    @Test
    void probesForColumnsReadNothing() throws SQLException {
        for (String probe : List.of(
                "SELECT * FROM big.endless WHERE 1 = 0",
                "SELECT * FROM (SELECT MAX(n) AS n FROM big.endless) q WHERE (0=1)",
                "SELECT n FROM big.endless WHERE 1 <> 1",
                "SELECT n FROM big.endless WHERE 1 > 2",
                "SELECT n FROM big.endless WHERE NOT (1 = 1)",
                "SELECT n FROM big.endless WHERE n > 0 AND false",
                "SELECT n FROM big.endless WHERE 'a' = 'b'",
                "SELECT n FROM big.endless ORDER BY n LIMIT 0",
                "SELECT n FROM big.endless JOIN h2.ticks ON n = id WHERE 1 = 2")) {
            assertThat(rows("EXPLAIN " + probe)).as(probe).noneMatch(line -> line.contains("endless"));
            ResultSet none = statement.executeQuery(probe);
            assertThat(none.getMetaData().getColumnTypeName(1)).isEqualTo("BIGINT");
            assertThat(none.next()).isFalse();
        }
    }

    @Test
    void maxRowsAndFetchSizeCombineAtTheirEdges() throws SQLException {
        for (int fetchSize : new int[] {1, 2, 3, Integer.MAX_VALUE}) {
            statement.setFetchSize(fetchSize);
            statement.setMaxRows(3);
            assertThat(rows("SELECT id FROM h2.ticks ORDER BY price DESC")).containsExactly("12", "3", "8");
            statement.setMaxRows(0);
            assertThat(rows("SELECT id FROM h2.ticks")).hasSize(12);
        }
    }

    @Test
    void everyEscapeThatTheMetadataListsIsKnown() throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        String listed = String.join(
                ",", metadata.getNumericFunctions(), metadata.getStringFunctions(), metadata.getTimeDateFunctions());
        assertThat(listed.split(",", -1))
                .hasSizeGreaterThan(60)
                .allSatisfy(name -> assertThatThrownBy(() -> connection.prepareStatement(
                                "SELECT {fn " + name + "(X'00', X'00', X'00', X'00', X'00', X'00')} + TRUE"))
                        .hasMessageNotContaining("UNKNOWN_FUNCTION"));
    }

    @Test
    void showListsWhatThereIsToQuery() throws SQLException {
        assertThat(rows("SHOW SOURCES")).containsSubsequence("big", "down", "duck", "system", "views");
        assertThat(rows("SHOW SCHEMAS FROM big")).containsExactly("big archive", "big lite", "big main");
        assertThat(rows("SHOW TABLES FROM big.main"))
                .containsExactly("big main endless VIEW", "big main numbers VIEW", "big main odd TABLE");
        assertThat(rows("SHOW TABLES FROM duck LIKE 'NAME%'")).containsExactly("duck main names TABLE");
        assertThatThrownBy(() -> rows("SHOW TABLES LIKE 'NAME%'")).hasMessageContaining("source down");
        assertThat(lines(
                        connection
                                .prepareStatement("SHOW COLUMNS FROM h2.ticks")
                                .executeQuery(),
                        "column",
                        "type",
                        "nullable"))
                .startsWith("id INTEGER NO")
                .contains("price DECIMAL(10, 2) YES");
        assertThat(rows("DESCRIBE lite.names")).hasSize(3);
        assertThatThrownBy(() -> rows("SHOW TABLES FROM big.archiv")).hasMessageContaining("did you mean archive");
        assertThatThrownBy(() -> rows("SHOW TABLES FROM down")).hasMessageContaining("SOURCE_UNREACHABLE");
    }

    private List<String> rows(String query) throws SQLException {
        return lines(statement.executeQuery(query));
    }
}
