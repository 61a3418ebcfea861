package dev.mullion.integration.dialect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.dialects.Dialects;
import dev.mullion.dialects.capability.Refusal;
import dev.mullion.dialects.capability.Sql;
import dev.mullion.dialects.write.WrittenQuery;
import dev.mullion.integration.scripts.DescribedSource;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * SQL Server and Db2 with no server: their SQL against a golden file, and on H2's imitation of each. H2 keeps its own
 * arithmetic and collation there, so agreement shows that the SQL means the query, not that the real server computes it.
 * {@code -Dgolden.update=true} rewrites the files.
 */
public class UnverifiedDialectTest {
    private static final String QUERY = "> ";
    private static final String KEPT = "kept: ";

    private static final Map<String, String> COLUMNS = Map.of(
            "sqlserver",
            "ID int NOT NULL, TICKER nvarchar(9), CODE char(4), N int, B bigint, PRICE decimal(10,2), WIDE decimal(30,10), "
                    + "F float, D date, TS datetime2(6), FINE datetime2(7), OK bit",
            "db2",
            "ID INTEGER NOT NULL, TICKER VARCHAR(9), CODE CHAR(4), N INTEGER, B BIGINT, PRICE DECIMAL(10,2), "
                    + "WIDE DECIMAL(30,10), F DOUBLE, D DATE, TS TIMESTAMP(6), FINE TIMESTAMP(9), OK BOOLEAN");

    private static final String TABLE = """
            CREATE TABLE T (ID INT NOT NULL, TICKER VARCHAR(9), CODE CHAR(4), N INT, B BIGINT, PRICE DECIMAL(10,2),
              WIDE DECIMAL(30,10), F DOUBLE PRECISION, D DATE, TS TIMESTAMP(6), FINE TIMESTAMP(9), OK BOOLEAN);
            INSERT INTO T VALUES
              (1, 'ACME', 'a', 1, 10000000000, 2.50, 1.5, 0.5, '2024-01-31', '2024-01-01 00:00:00.000100', '2024-01-01 00:00:00.0000011', TRUE),
              (2, 'ACME', 'b', 2, 0, -2.55, 2.5, 1.5, '2024-02-29', '2024-01-02 00:00:00', NULL, FALSE),
              (3, 'ACME', 'a', 2, 0, 100.01, NULL, NULL, NULL, '2024-01-03 10:30:00', NULL, NULL),
              (4, 'acme', NULL, NULL, NULL, NULL, 0, -4, '2024-12-30', NULL, NULL, TRUE),
              (5, 'ACME ', 'rail', 2000000000, 7, 7, 0, 2, '2021-01-03', '2024-01-05 00:00:00', NULL, TRUE),
              (6, NULL, 'b', 2000000000, -7, 0.05, 0, 2, '2021-01-03', '2024-01-06 00:00:00', NULL, FALSE);
            """;

    @ParameterizedTest
    @ValueSource(strings = {"sqlserver", "db2"})
    void writesTheGoldenSql(String dialect) throws IOException {
        DescribedSource source = source(dialect);
        String written = queries(dialect).stream()
                .map(query -> QUERY + query + "\n" + sqlOrReason(source, query) + "\n")
                .collect(Collectors.joining("\n"));
        if (Boolean.getBoolean("golden.update")) {
            Files.writeString(
                    Path.of("src/test/resources/dev/mullion/integration/dialect", dialect + ".golden"), written);
        }
        assertThat(written).isEqualTo(Trial.resource(dialect + ".golden"));
        assertThat(source.describe().profile().dialect().isVerified()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({"sqlserver, MSSQLServer", "db2, DB2;DEFAULT_NULL_ORDERING=HIGH"})
    void agreesWithTheEngineOnH2sImitation(String dialect, String mode, @TempDir Path folder) throws SQLException {
        DescribedSource source = source(dialect);
        List<String> sent = queries(dialect).stream()
                .filter(query -> !sqlOrReason(source, query).startsWith(KEPT))
                .toList();
        List<String> unparsed = new ArrayList<>();
        try (Trial engine = Trial.of("jdbc:h2:" + folder.resolve("plain"), TABLE);
                Connection imitation = DriverManager.getConnection("jdbc:h2:mem:;MODE=" + mode)) {
            // Unlike either vendor's, H2's IN does not ignore a CHAR's padding.
            Trial.run(
                    imitation,
                    TABLE.replace(" CHAR(4)", " VARCHAR(4)") + "CREATE ALIAS VARBINARY FOR '"
                            + getClass().getName() + ".varbinary';");
            for (String query : sent) {
                rows(imitation, source.write(query))
                        .ifPresentOrElse(
                                rows -> assertThat(imitated(rows))
                                        .as(query)
                                        .isEqualTo(imitated(engine.rows("never", query))),
                                () -> unparsed.add(query));
            }
        }
        assertThat(unparsed).hasSizeLessThan(sent.size() / 3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlserver", "db2"})
    void keepsALongInList(String dialect) {
        String query = IntStream.range(0, 2_000)
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", ", "SELECT id FROM db.t WHERE n IN (", ""));
        assertThat(sqlOrReason(source(dialect), query + ")")).endsWith("1999))");
        assertThat(sqlOrReason(source(dialect), query + ", 2000)")).endsWith("an IN list of more than 2000 values");
    }

    @Test
    void db2IsNotSentAHugeStatement() {
        String query = IntStream.range(0, 100)
                .mapToObj(key -> "'" + key + "é".repeat(3_000) + "'")
                .collect(Collectors.joining(", ", "SELECT id FROM db.t WHERE ticker IN (", ")"));
        assertThat(sqlOrReason(source("db2"), query)).endsWith("a statement of more than 1000000 bytes");
    }

    @Test
    void sqlServerIsSentTenLevelsOfCase() {
        String ten = "CASE WHEN ticker = 'CASE' THEN 1 + ".repeat(10) + "n" + " END".repeat(10);
        assertThat(sqlOrReason(source("sqlserver"), "SELECT " + ten + ", 1 + " + ten + " FROM db.t"))
                .startsWith("SELECT");
        assertThat(sqlOrReason(
                        source("sqlserver"), "SELECT CASE WHEN ticker = 'END' THEN 1 + " + ten + " END FROM db.t"))
                .isEqualTo(KEPT + "SQL Server nests CASE only 10 deep");
    }

    @Test
    void sqlServerSubtractsInstantsInUtc() {
        DescribedSource source = DescribedSource.of(
                Dialects.named("sqlserver").orElseThrow(), "A datetimeoffset(6), B datetimeoffset(6)");
        assertThat(sqlOrReason(source, "SELECT a FROM db.t WHERE a - b > INTERVAL '1' SECOND"))
                .contains("DATEDIFF_BIG(MICROSECOND, SWITCHOFFSET(");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '`', textBlock = """
            SELECT mail FROM db.t WHERE id = 1 => WHERE (t0.[ID] = 1)
            SELECT id FROM db.t WHERE mail = 'a' => behind a column's mask
            SELECT mail FROM db.t ORDER BY mail => behind a column's mask
            SELECT COALESCE(a, b) FROM db.t => two collations
            SELECT a FROM db.t UNION ALL SELECT b FROM db.t => two collations
            SELECT id FROM db.t WHERE a = 'x' => t0.[A] = 'x' AND
            SELECT id FROM db.t WHERE a = 'é' => t0.[A] = N'é' AND
            SELECT v FROM db.t => CONVERT(NVARCHAR(MAX), CAST(t0.[V] AS FLOAT), 3)
            """)
    void sqlServerMindsMasksCollationsAndVariants(String query, String expected) {
        DescribedSource source = DescribedSource.of(
                Dialects.named("sqlserver").orElseThrow(),
                query.contains("mail")
                        ? "ID int, MAIL varchar(20) [masked]"
                        : "ID int, A varchar(9) [Latin1_General_CI_AS], B varchar(9) [Greek_CI_AS], V sql_variant");
        assertThat(sqlOrReason(source, query)).contains(expected);
    }

    @Test
    void db2ReadsADistinctTypeAsItsBaseAndChecksTheHour() {
        DescribedSource source = DescribedSource.of(
                Dialects.named("db2").orElseThrow(), "DISTINCT_MONEY DECIMAL(9,2) [DECIMAL(9, 2)], T TIME");
        assertThat(sqlOrReason(source, "SELECT t FROM db.t WHERE distinct_money > 1"))
                .contains("CAST(t0.\"DISTINCT_MONEY\" AS DECIMAL(9, 2)) >", "HOUR(t0.\"T\") = 24");
    }

    /** Db2's function of this name, for H2 to call. */
    public static byte[] varbinary(String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }

    /** Empty if H2 does not parse the statement. Its COUNT is already 64 bits wide, and it has one kind of long text. */
    private static Optional<List<List<Object>>> rows(Connection connection, WrittenQuery query) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(query.text().replace("COUNT_BIG(", "COUNT("))) {
            List<List<Object>> rows = new ArrayList<>();
            while (result.next()) {
                List<Object> row = new ArrayList<>();
                for (Sql output : query.outputs()) {
                    Object value =
                            result.getObject(row.size() + 1, output.kind().javaClass());
                    row.add(
                            value instanceof BigDecimal number
                                    ? number.setScale(output.type().getScale())
                                    : value);
                }
                rows.add(row);
            }
            return Optional.of(rows);
        } catch (java.sql.SQLSyntaxErrorException unparsed) {
            return Optional.empty();
        }
    }

    private static DescribedSource source(String dialect) {
        return DescribedSource.of(Dialects.named(dialect).orElseThrow(), COLUMNS.get(dialect));
    }

    private static List<String> queries(String dialect) {
        return Trial.resource(dialect + ".golden")
                .lines()
                .filter(line -> line.startsWith(QUERY))
                .map(line -> line.substring(QUERY.length()))
                .toList();
    }

    private static String sqlOrReason(DescribedSource source, String query) {
        try {
            return source.write(query).text();
        } catch (Refusal refusal) {
            return KEPT + refusal.reason();
        }
    }

    /** H2 gives an average only ten more decimals than its values have. */
    private static List<String> imitated(List<List<Object>> rows) {
        return Trial.rounded(rows.stream()
                .map(row -> row.stream()
                        .map(value -> value instanceof BigDecimal number && number.scale() == 16
                                ? number.setScale(10, RoundingMode.HALF_UP)
                                : value)
                        .toList())
                .toList());
    }
}
