package dev.mullion.server.avatica;

import static dev.mullion.server.endpoint.TestServer.lines;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.server.endpoint.TestServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Calendar;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.calcite.avatica.AvaticaSqlException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user of Avatica's driver sees, in each serialization. */
@ParameterizedClass
@ValueSource(strings = {"protobuf", "json"})
class DriverTest {
    private static TestServer server;

    @Parameter
    String serialization;

    private Connection connection;
    private Statement statement;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = new TestServer(folder);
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
    void everySourceGivesTheSameRollingAverage() throws SQLException {
        for (String source : List.of("duck", "lite", "h2")) {
            String query = "λ 3 (τ ticker, t (ROLLING AVG(price) OVER 3 ROWS SORT t PER ticker AS avg3 (%s.ticks)))";
            assertThat(lines(statement.executeQuery(query.formatted(source)), "id", "t", "avg3"))
                    .containsExactly(
                            "1 2026-01-05 09:30:00.000 98.0000000000000000",
                            "4 2026-01-05 09:31:00.000 98.7500000000000000",
                            "6 2026-01-05 09:32:00.000 100.5000000000000000");
        }
    }

    @Test
    void settingsAndDefinitionsLastForTheirConnectionOnly() throws SQLException {
        assertThat(statement.execute("SET time_zone = 'Asia/Tokyo'; Few := { σ id < 3 (h2.ticks) }"))
                .isFalse();
        assertThat(statement.getUpdateCount()).isZero();
        assertThat(lines(statement.executeQuery("τ id (Few)"), "id")).containsExactly("1", "2");
        assertThat(lines(statement.executeQuery("SELECT moment FROM big.odd"), "moment"))
                .containsExactly("2026-07-01 21:00:00.000");
        try (Connection other = server.connect(serialization + ";time_zone=Asia/Tokyo;model=/no/such/file")) {
            assertThat(lines(other.createStatement().executeQuery("SELECT moment FROM big.odd"), "moment"))
                    .containsExactly("2026-07-01 12:00:00.000");
        }
    }

    @Test
    void parametersOfEveryTypeComeBackUnchanged() throws SQLException {
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("BOOLEAN", true);
        values.put("INTEGER", Integer.MIN_VALUE);
        values.put("BIGINT", Long.MAX_VALUE);
        values.put("DECIMAL(38, 10)", new BigDecimal("-9999999999999999999999999999.0123456780"));
        values.put("DECIMAL(38, 0)", new BigDecimal("9".repeat(38)));
        values.put("REAL", 1.1f);
        values.put("DOUBLE", 0.1 + 0.2);
        values.put("VARCHAR", "σ '😀' \\ ?");
        values.put("VARBINARY", new byte[] {0, -1, 7});
        values.put("DATE", Date.valueOf("1969-12-31"));
        values.put("TIME", Time.valueOf("23:59:58"));
        values.put("TIMESTAMP", Timestamp.valueOf("1969-12-31 23:59:58.123"));
        for (Map.Entry<String, Object> value : values.entrySet()) {
            PreparedStatement prepared = connection.prepareStatement("SELECT CAST(? AS " + value.getKey() + ")");
            prepared.setObject(1, value.getValue());
            assertThat(single(prepared.executeQuery())).as(value.getKey()).isEqualTo(value.getValue());
            assertThat(prepared.getMetaData().getColumnClassName(1))
                    .isEqualTo(value.getValue().getClass().getName());
            prepared.setNull(1, java.sql.Types.NULL);
            assertThat(single(prepared.executeQuery())).as(value.getKey()).isNull();
        }
    }

    @Test
    void aPreparedStatementRunsAgainWithTheSameOrOtherValues() throws SQLException {
        PreparedStatement prepared = connection.prepareStatement("SELECT ticker FROM lite.ticks WHERE id = ?");
        assertThat(prepared.getParameterMetaData().getParameterCount()).isOne();
        assertThatThrownBy(prepared::executeQuery).hasMessageContaining("parameter 1 has no value");
        for (short id : new short[] {1, 1, 2}) {
            prepared.setShort(1, id);
            assertThat(single(prepared.executeQuery())).isEqualTo(id == 1 ? "ACME" : "BOLT");
        }
    }

    @Test
    void wallClockValuesIgnoreTheClientsZone() throws SQLException {
        try (Connection berlin = server.connect(serialization + ";timeZone=Europe/Berlin")) {
            ResultSet rows = berlin.createStatement()
                    .executeQuery("SELECT TIMESTAMP '2026-03-29 02:30:00.123', DATE '0001-01-01', INTERVAL '25' HOUR");
            assertThat(rows.next()).isTrue();
            assertThat(rows.getString(1)).isEqualTo("2026-03-29 02:30:00.123");
            assertThat(rows.getTimestamp(1, Calendar.getInstance(TimeZone.getTimeZone("UTC")))
                            .toInstant())
                    .isEqualTo("2026-03-29T02:30:00.123Z");
            assertThat(rows.getString(2)).isEqualTo("0001-01-01");
            assertThat(rows.getString(3)).isEqualTo("1 day 01:00:00");
        }
    }

    @Test
    void whatTheProtocolCannotCarryIsAnError() throws SQLException {
        assertThatThrownBy(() -> statement.executeQuery("SELECT never FROM big.odd"))
                .hasMessageContaining("column never holds infinity");
        if (serialization.equals("json")) {
            assertThatThrownBy(() -> statement.executeQuery("SELECT nan FROM big.odd"))
                    .hasMessageContaining("serialization=protobuf");
        } else {
            assertThat(lines(statement.executeQuery("SELECT * FROM big.odd LIMIT 0"), "nan"))
                    .isEmpty();
            assertThat(lines(statement.executeQuery("SELECT nan, low FROM big.odd"), "nan", "low"))
                    .containsExactly("NaN -Infinity");
        }
    }

    @Test
    void microsecondsAreCutOnlyByChoice() throws SQLException {
        for (String value : List.of("fine", "CAST(fine AS TIME)", "fine AT TIME ZONE 'UTC'")) {
            String query = "SELECT " + value + " FROM big.odd";
            assertThatThrownBy(() -> statement.executeQuery(query))
                    .hasMessageContainingAll("12:00:00.123456", "timestamps = 'text'", "/millis");
            assertThat(lines(statement.executeQuery("SELECT DISTINCT state FROM system.queries WHERE text = '"
                            + query.replace("'", "''") + "'")))
                    .containsExactly("failed");
        }
        String url = server.endpoint()
                .jdbcUrl()
                .replace(";serialization=protobuf", "/millis;serialization=" + serialization);
        try (Connection cutting = DriverManager.getConnection(url)) {
            assertThat(lines(cutting.createStatement()
                            .executeQuery("SELECT fine, CAST(fine AS TIME) FROM big.odd LIMIT 1")))
                    .containsExactly("2026-01-01 12:00:00.123 12:00:00.123");
        }
        assertThat(lines(statement.executeQuery("SET timestamps = 'text'; SELECT fine FROM big.odd LIMIT 1")))
                .containsExactly("2026-01-01 12:00:00.123456");
    }

    @Test
    void theServersOwnTimesAreNoFinerThanTheProtocol() throws SQLException {
        for (int run = 0; run < 5; run++) {
            assertThat(lines(statement.executeQuery(
                            "SELECT now(), CURRENT_TIME, LOCALTIMESTAMP, * FROM system.queries")))
                    .isNotEmpty();
        }
    }

    @Test
    void aStatementWithNoRowsHasACountAndNoResult() throws SQLException {
        assertThat(statement.execute("SET pushdown = 'never'")).isFalse();
        assertThat(statement.getUpdateCount()).isZero();
        assertThat(statement.executeUpdate("SET pushdown = 'auto'")).isZero();
        try (PreparedStatement prepared = connection.prepareStatement("SET pushdown = 'never'")) {
            assertThat(prepared.execute()).isFalse();
            assertThat(prepared.getUpdateCount()).isZero();
            assertThat(prepared.executeUpdate()).isZero();
        }
        assertThat(lines(statement.executeQuery("SELECT 7 AS ROWCOUNT"))).containsExactly("7");
    }

    @Test
    void definitionsSentAtOnceAreAllKept() throws Exception {
        List<Callable<Boolean>> definitions = IntStream.range(0, 40)
                .<Callable<Boolean>>mapToObj(number -> () -> {
                    try (Statement own = connection.createStatement()) {
                        return own.execute("d" + number + " := { h2.ticks }");
                    }
                })
                .toList();
        ExecutorService threads = Executors.newFixedThreadPool(8);
        for (Future<Boolean> sent : threads.invokeAll(definitions)) {
            sent.get();
        }
        threads.shutdown();
        for (int number = 0; number < definitions.size(); number++) {
            assertThat(lines(statement.executeQuery("SELECT COUNT(*) FROM d" + number)))
                    .containsExactly("12");
        }
    }

    @Test
    void aLongResultArrivesWholeAtAnyFetchSize() throws SQLException {
        List<String> expected =
                IntStream.range(0, 100_000).mapToObj(Integer::toString).toList();
        for (int fetchSize : new int[] {0, 3001}) {
            statement.setFetchSize(fetchSize);
            assertThat(lines(statement.executeQuery("SELECT n FROM big.numbers ORDER BY n"), "n"))
                    .isEqualTo(expected);
        }
        statement.setMaxRows(3002);
        assertThat(lines(statement.executeQuery("SELECT n FROM big.endless"), "n"))
                .hasSize(3002);
    }

    @Test
    void anErrorHasItsCodeAndStateButNoStackTrace() {
        assertThatThrownBy(() -> statement.executeQuery("SELECT pirce FROM h2.ticks"))
                .hasMessageContaining("[UNKNOWN_COLUMN] line 1, column 8")
                .isInstanceOfSatisfying(AvaticaSqlException.class, failure -> {
                    assertThat(failure.getSQLState()).isEqualTo("42703");
                    assertThat(failure.getStackTraces())
                            .containsExactly(
                                    "[UNKNOWN_COLUMN] line 1, column 8: unknown column pirce; did you mean price?");
                });
    }

    @Test
    void aFailureMidResultIsNotTakenForItsEnd() {
        assertThatThrownBy(() -> lines(statement.executeQuery("SELECT n FROM worn.numbers"), "n"))
                .hasMessageContaining("worn out");
    }

    @Test
    void anOversizedRequestIsRefusedWithTheLimit() {
        assertThatThrownBy(
                        () -> connection.prepareStatement("SELECT 1" + " ".repeat(AvaticaProtocol.MAX_REQUEST_BYTES)))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        failure -> assertThat(failure.getSQLState()).isEqualTo("54000"));
    }

    @Test
    void transactionCallsAreHarmless() throws SQLException {
        assertThat(connection.getAutoCommit()).isTrue();
        connection.setAutoCommit(false);
        connection.commit();
        connection.rollback();
        assertThat(connection.getAutoCommit()).isFalse();
        assertThat(single(statement.executeQuery("SELECT 1"))).isEqualTo(1);
    }

    @Test
    void aSourceThatIsDownHidesNoOther() throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        assertThat(lines(metadata.getCatalogs(), "TABLE_CAT")).containsSubsequence("big", "down", "duck", "h2", "lite");
        assertThat(lines(metadata.getTables(null, null, "ticks", null), "TABLE_CAT", "TABLE_TYPE"))
                .containsExactly("duck TABLE", "h2 TABLE", "lite TABLE");
        assertThat(lines(statement.executeQuery("show warnings;"), "warning"))
                .singleElement()
                .asString()
                .contains("down");
        assertThatThrownBy(() -> statement.executeQuery("SHOW TABLES")).hasMessageContainingAll("source down", "FROM");
        assertThatThrownBy(() -> metadata.getTables("down", null, null, null))
                .hasMessageContaining("SOURCE_UNREACHABLE");
    }

    @Test
    void metadataFollowsJdbcPatterns() throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        assertThat(lines(metadata.getSchemas("h2", "PUB%"), "TABLE_CATALOG", "TABLE_SCHEM"))
                .containsExactly("h2 PUBLIC");
        assertThat(lines(metadata.getTables("h2", "PUBLIC", null, new String[] {"TABLE"}), "TABLE_NAME"))
                .containsExactly("names", "ticks");
        assertThat(lines(metadata.getTables("h2", "PUBLIC", "T_CK%", null), "TABLE_NAME"))
                .containsExactly("ticks");
        assertThat(metadata.getTables("h2", null, "t\\_cks", null).next()).isFalse();
        assertThat(metadata.getTables("h2", null, "", null).next()).isFalse();
        assertThat(metadata.getTables("h2", "", null, null).next()).isFalse();
        assertThat(metadata.getTables("", null, null, null).next()).isFalse();
        assertThat(metadata.getTables("h2", null, null, new String[] {"VIEW"}).next())
                .isFalse();
        assertThat(lines(
                        metadata.getColumns("h2", null, "ticks", "%i%"),
                        "ORDINAL_POSITION",
                        "COLUMN_NAME",
                        "TYPE_NAME",
                        "DECIMAL_DIGITS",
                        "IS_NULLABLE"))
                .containsExactly("1 id INTEGER 0 NO", "2 ticker VARCHAR null NO", "4 price DECIMAL 2 YES");
    }

    @Test
    void theOtherMetadataCallsAreWellFormed() throws SQLException {
        DatabaseMetaData metadata = connection.getMetaData();
        assertThat(lines(metadata.getTableTypes(), "TABLE_TYPE")).contains("TABLE");
        assertThat(lines(metadata.getTypeInfo(), "TYPE_NAME", "PRECISION")).contains("DECIMAL 38");
        assertThat(metadata.getSQLKeywords()).contains("ROLLING");
        assertThat(metadata.getDefaultTransactionIsolation()).isEqualTo(Connection.TRANSACTION_NONE);
        ResultSet keys = metadata.getPrimaryKeys("h2", null, "ticks");
        assertThat(keys.findColumn("COLUMN_NAME")).isEqualTo(4);
        assertThat(keys.next()).isFalse();
    }

    private static Object single(ResultSet rows) throws SQLException {
        assertThat(rows.next()).isTrue();
        return rows.getObject(1);
    }
}
