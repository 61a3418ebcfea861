package dev.mullion.integration.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import dev.mullion.integration.serving.Sql;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.postgresql.PGConnection;

/** Each type's bytes are those that PostgreSQL sends, and a parameter comes back as it went. */
class ValuesTest {
    /** For each type, values as PostgreSQL reads them, between bars. */
    private static final Map<String, String> VALUES = ImmutableMap.<String, String>builder()
            .put("boolean", "t|f")
            .put("integer", "0|-2147483648|2147483647")
            .put("bigint", "-9223372036854775808|9223372036854775807|10")
            .put("numeric(12,2)", "0|-0.05|10000|9999999999.99")
            .put("numeric(37,20)", "0.00000000000000000001|-12345678901234567.00010000000000000009|1")
            .put("numeric(20,0)", "0|100000000|-99999999999999999999")
            .put("real", "1.1|1e6|123456|-3.4e38|1e-5|NaN|Infinity")
            .put("float8", "0|-0|0.1|100|1e15|123456789012345|0.0001|5e-324|-Infinity|NaN")
            .put("text", "|é😀|a,\"b\"\t\\\n|\\.|\\N")
            .put("bytea", "\\x|\\x00ff5c")
            .put("date", "2000-01-01|1582-10-10|0044-03-15 BC|12345-01-01|infinity|-infinity")
            .put("time", "00:00|23:59:59.999999|12:00:00.5")
            .put("timestamp", "1999-12-31 23:59:59.999999|0001-01-01 BC|2026-03-29 02:30:00.12|infinity")
            .put("timestamptz", "2026-07-01 00:00Z|2026-10-25 00:30Z|2026-10-25 01:30Z|1880-01-01 00:00Z|-infinity")
            .put("interval", "0|1 year 2 mons -3 days 04:05:06.5|-36 hours")
            .put("uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11")
            .put("inet", "10.0.0.1|10.0.0.0/8|::1|::ffff:1.2.3.4|2001:db8::/32")
            .put("jsonb", "{\"a\": [1, 2.50, null]}|\"x\"|null")
            .put("integer[]", "{}|{1,NULL}|{{1,2},{3,4}}")
            .put("text[]", "{\"\",\"NULL\",NULL,\"a b\",\"\\\"\\\\\"}")
            .put("timestamptz[]", "{\"2026-07-01 00:00:00.5Z\"}")
            .put("float8[]", "{1.5,NaN}")
            .put("uuid[]", "{a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11}")
            .buildOrThrow();

    @TempDir
    static Path folder;

    private static Store store;

    @BeforeAll
    static void start() throws IOException {
        store = Store.open(folder, "");
        VALUES.forEach((type, values) -> store.database()
                .execute("CREATE TABLE \"" + type + " values\" AS SELECT n::int, v::" + type
                        + " FROM unnest(string_to_array($$" + values
                        + "$$, '|') || ARRAY[NULL]::text[]) WITH ORDINALITY u (v, n)"));
    }

    @AfterAll
    static void stop() {
        store.close();
    }

    static Set<String> types() {
        return VALUES.keySet();
    }

    @ParameterizedTest
    @MethodSource("types")
    void copyGivesPostgreSqlsBytes(String type) throws Exception {
        try (Connection ours = store.connect("ops", "pg");
                Connection theirs = store.database().connect()) {
            for (String options : List.of(
                    "",
                    "(FORMAT binary)",
                    "CSV HEADER",
                    "(FORMAT csv, DELIMITER ';', NULL 'x', ESCAPE '\\', FORCE_QUOTE (n))")) {
                String copy = "COPY (SELECT * FROM \"" + type + " values\" ORDER BY n) TO STDOUT " + options;
                assertThat(copied(ours, copy)).as(copy).isEqualTo(copied(theirs, copy));
            }
        }
    }

    private static String copied(Connection connection, String copy) throws SQLException, IOException {
        Sql.rows(connection, "SET TimeZone = 'Europe/Berlin'");
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        connection.unwrap(PGConnection.class).getCopyAPI().copyOut(copy, bytes);
        return copy.contains("binary")
                ? HexFormat.of().formatHex(bytes.toByteArray())
                : bytes.toString(StandardCharsets.UTF_8);
    }

    @ParameterizedTest
    @MethodSource("types")
    void aValueThatWasReadFindsItsRowAgain(String type) throws SQLException {
        String table = "\"" + type + " values\"";
        for (String options : List.of("?binaryTransfer=false", "?prepareThreshold=-1")) {
            try (Connection ours = store.connect("ops", "pg" + options);
                    PreparedStatement all =
                            ours.prepareStatement("SELECT n, v FROM " + table + " WHERE v IS NOT NULL");
                    PreparedStatement one = ours.prepareStatement("SELECT n FROM " + table
                            + (type.equals("real") ? " WHERE v = ?::real" : " WHERE v = ?") + " AND n = ?");
                    ResultSet rows = all.executeQuery()) {
                while (rows.next()) {
                    // The driver's own classes lose the last digits of a time, and days that the calendar's reform
                    // skipped.
                    Class<?> exact = Map.<String, Class<?>>of(
                                    "time",
                                    LocalTime.class,
                                    "date",
                                    LocalDate.class,
                                    "timestamp",
                                    LocalDateTime.class,
                                    "timestamptz",
                                    OffsetDateTime.class)
                            .get(type);
                    one.setObject(1, exact == null ? rows.getObject(2) : rows.getObject(2, exact));
                    one.setInt(2, rows.getInt(1));
                    assertThat(Sql.rows(one.executeQuery()))
                            .as(rows.getString(2) + options)
                            .containsExactly(rows.getString(1));
                }
            }
        }
    }
}
