package dev.mullion.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.error.MullionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of one table whose types differ, and encodings of other writers, which make.py among the resources wrote. */
class ParquetTest extends InFolder {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            1.25::DECIMAL(38, 2)           | 2.1234::DECIMAL(9, 4)                | 1.2500, 2.1234
            -5::TINYINT                    | 18446744073709551615::UBIGINT        | -5, 18446744073709551615
            123456789::BIGINT              | 0.5::FLOAT                           | 0.5, 1.23456789E8
            DATE '2024-01-02'              | TIMESTAMP '2024-01-01 10:00'         | 2024-01-01 10:00:00, 2024-01-02 00:00:00
            TIMESTAMP '9999-12-31'         | '2024-01-01'::TIMESTAMP_NS           | 2024-01-01 00:00:00, 9999-12-31 00:00:00
            9007199254740993               | 0.5::DOUBLE                          | [MISFIT]
            1e36::DECIMAL(38, 0)           | 0.12345::DECIMAL(9, 5)               | [MISFIT]
            10                             | '9'                                  | [MALFORMED_INPUT]
            TIMESTAMP '2024-01-01'         | TIMESTAMPTZ '2024-01-01 00:00+02'    | [MALFORMED_INPUT]
            """)
    void aColumnHoldsTheValuesOfAllFilesOrIsRefused(String first, String second, String expected) throws SQLException {
        copy("SELECT " + first + " AS n", "t/a.parquet");
        copy("SELECT " + second + " AS \"N\"", "t/b.parquet");
        assertThat(outcome(".", "SELECT n FROM s.t ORDER BY n")).startsWith(expected);
        assertThat(outcome(".", "SELECT COUNT(*) FROM s.t")).isEqualTo("2");
    }

    @Test
    void noFolderReplacesAStoredColumn() throws SQLException {
        copy("SELECT 1 AS x, 'kept' AS d", "x=9/t/yr=2024/d=1/a.parquet");
        copy("SELECT 2 AS x, 'kept' AS d", "x=9/t/yr=2025/d=2/a.parquet");
        copy("SELECT 3 AS x", "x=9/t/b.parquet");
        copy("SELECT 4 AS x", "x=9/u/b.parquet");
        assertThat(outcome("x=9", "SELECT * FROM s.t ORDER BY x")).isEqualTo("1|kept|2024, 2|kept|2025, 3|NULL|NULL");
        assertThat(outcome("x=9", "SELECT * FROM s.u")).isEqualTo("4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            wide;         id;         1, 2
            wide;         n;          [MALFORMED_INPUT] column n of s.wide holds a decimal of more than 38 digits
            int96;        t;          0001-01-01 00:00:00, 1500-06-01 01:02:03.456789, 9999-12-31 23:59:59.999999
            int96_beyond; t;          [MISFIT] column t of s.int96_beyond
            split;        d, f, i, l; 1.5|1.5|1|1, NULL|NULL|NULL|NULL, -2.25|-2.25|-70000|-1099511627776
            split;        n;          [MALFORMED_INPUT] cannot read
            """)
    void otherEncodingsAreRightOrRefused(String file, String columns, String expected) throws IOException {
        try (InputStream bytes = getClass().getResourceAsStream(file + ".parquet")) {
            Files.copy(bytes, folder.resolve(file + ".parquet"));
        }
        assertThat(outcome(".", "SELECT " + columns + " FROM s." + file)).startsWith(expected);
    }

    private String outcome(String location, String query) {
        try {
            return String.join(
                    ", ", Queries.once(folder, location, Map.of(), query).rows());
        } catch (MullionException refusal) {
            return refusal.getMessage();
        }
    }

    private void copy(String query, String file) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
            connection.createStatement().execute("COPY (" + query + ") TO '" + write(file, "") + "'");
        }
    }
}
