package dev.mullion.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.config.FileConfig.Format;
import dev.mullion.connectors.file.table.StoredFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class FolderTest extends InFolder {
    private static final String LINE = "h - - [10/Oct/2026:13:55:36 +0000] \"GET / HTTP/1.1\" 200 1\n";

    @Test
    void eachFileAndEachSubfolderIsATable() {
        write("a.CSV", "x\n1\n");
        write("b.jsonl.gz", gzip("{\"x\":2}"));
        write("same.csv", "x\n3\n");
        write("same.json", "{\"x\":4}");
        write("access.log", LINE);
        write("access.log.1", LINE);
        write("access.log.2.gz", gzip(LINE));
        write("days/1.csv", "Unit Price,day\n1,01/02/2026\n");
        write("days/more/2.tsv", "day\tunit_price\tnote\n13/02/2026\t2.5\tx\n");
        write("days/README.md", "words");
        write("days/.3.csv", "hidden");
        write("notes/README.md", "words");
        write("broken.json", "{");
        try (Queries queries = new Queries(folder, ".", Map.of())) {
            assertThat(queries.tables()).containsExactly("a", "access", "b", "broken", "days", "same_csv", "same_json");
            assertThat(queries.rows("SELECT * FROM s.days")).containsExactly("1.0|2026-02-01|NULL", "2.5|2026-02-13|x");
            assertThat(queries.rows("SELECT a.x + b.x, (SELECT COUNT(*) FROM access) FROM a, b"))
                    .containsExactly("3|3");
        }
    }

    @Test
    void aGlobIsOneTable() {
        write("d/a.json", "{\"x\":1}");
        write("d/deep/b.json", "{\"y\":2}");
        write("d/c.csv", "x\n3\n");
        assertThat(Queries.once(folder, "d/*.json", Map.of(), "SELECT * FROM s.s")
                        .rows())
                .containsExactly("1");
        assertThat(Queries.once(folder, "d/**/*.json", Map.of(), "SELECT * FROM s")
                        .rows())
                .containsExactly("1|NULL", "NULL|2");
        assertThat(Queries.once(
                                folder,
                                "d",
                                Map.of("tables", Map.of("t", Map.of("path", "*.csv"))),
                                "SELECT * FROM s.t")
                        .rows())
                .containsExactly("3");
        assertThatThrownBy(() -> Queries.once(folder, "d/*", Map.of(), "SELECT * FROM s"))
                .hasMessageContaining("two formats, d/a.json and d/c.csv");
        assertThatThrownBy(() -> Queries.once(folder, "d/*.tsv", Map.of(), "SELECT * FROM s"))
                .hasMessageContaining("no files at d/*.tsv");
        assertThatThrownBy(() -> Queries.once(folder, "gone.csv", Map.of(), "SELECT * FROM s.gone"))
                .hasMessageContaining("gone.csv: there is no such file");
    }

    @Test
    void changedAndNewFilesAreSeen() {
        write("t.jsonl", "{\"a\":1}\n");
        try (Queries queries = new Queries(folder, ".", Map.of())) {
            assertThat(queries.rows("SELECT * FROM s.t")).containsExactly("1");
            write("t.jsonl", "{\"b\":2}\n");
            assertThat(queries.rows("SELECT b FROM s.t")).containsExactly("2");
            write("t.jsonl", "{\"b\":2}\n{\"b\":2.5,\"c\":\"x\"}\n");
            write("u.csv", "z\n9\n");
            assertThat(queries.rows("SELECT * FROM s.t, s.u ORDER BY b")).containsExactly("2.0|NULL|9", "2.5|x|9");
        }
    }

    @Test
    void aDataFileThatCannotBeReadIsAnErrorUntilItIsExcluded() {
        write("t/january.csv", "x\n1\n");
        write("t/old.csv", "x\n2\n");
        write("t/march.xls", "PK");
        write("t/_SUCCESS", "");
        assertThatThrownBy(() -> Queries.once(folder, ".", Map.of(), "SELECT * FROM s.t"))
                .hasMessageContainingAll("t/march.xls", "exclude");
        // A pattern that may be meant for tables drops no rows.
        assertThat(Queries.once(folder, ".", Map.of("exclude", List.of("*.xls", "old*")), "SELECT SUM(x) FROM s.t")
                        .rows())
                .containsExactly("3");
        assertThat(Queries.once(
                                folder,
                                ".",
                                Map.of("exclude", List.of("march*", "t/old.csv")),
                                "SELECT SUM(x) FROM s.t")
                        .rows())
                .containsExactly("1");
    }

    @Test
    void foldersOfKeysGiveColumnsAndReplaceNone() {
        write("x=9/t/yr=2024/city=S%C3%A3o Paulo/a.csv", "x\n1\n");
        write("x=9/t/yr=2025/city=__HIVE_DEFAULT_PARTITION__/x=8/a.csv", "x\n2\n");
        write("x=9/t/b.csv", "x,yr\n3,1999\n");
        assertThat(Queries.once(folder, "x=9", Map.of(), "SELECT x, yr + 1, city FROM s.t ORDER BY x")
                        .rows())
                .containsExactly("1|2025|São Paulo", "2|2026|NULL", "3|2000|NULL");
    }

    @Test
    void aFileThatGrowsIsReadAsItWasAndOneThatIsRewrittenFails() throws IOException {
        Path path = write("t.csv", "a\n1\n");
        StoredFile before = StoredFile.at(path, "t.csv", Format.CSV, List.of());
        Files.writeString(path, "2\n", StandardOpenOption.APPEND);
        try (InputStream bytes = before.open()) {
            assertThat(bytes).hasContent("a\n1\n");
        }
        Files.writeString(path, "a\n3\n4\n");
        assertThatThrownBy(before::open).hasMessageContaining("t.csv changed while the query ran");
    }

    @Test
    void readsParquet() throws SQLException, IOException {
        Path first = write("t/year=2025/it's [1].parquet", "");
        Path second = write("t/year=2026/b.parquet", "");
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = connection.createStatement()) {
            statement.execute("COPY (SELECT 1::UTINYINT n, 1.50::DECIMAL(10, 2) d, {'a': [1]} o) TO '"
                    + first.toString().replace("'", "''") + "'");
            statement.execute("COPY (SELECT 2::UTINYINT n, 'x' \"la\"\"te\") TO '" + second + "'");
        }
        try (Queries queries = new Queries(folder, ".", Map.of())) {
            assertThat(queries.rows("SELECT * FROM s.t ORDER BY n"))
                    .containsExactly("1|1.50|{\"a\":[1]}|NULL|2025", "2|NULL|NULL|x|2026");
            assertThat(queries.rows("SELECT COUNT(*) FROM s.t")).containsExactly("2");
            Files.write(second, Arrays.copyOf(Files.readAllBytes(second), 50));
            assertThatThrownBy(() -> queries.rows("SELECT * FROM s.t"))
                    .hasMessageContainingAll("[MALFORMED_INPUT]", "b.parquet");
        }
    }

    @Test
    void keysOfOtherKindsOfSourceAreRefused() {
        assertThatThrownBy(() -> Queries.once(folder, "t.csv", Map.of("token", "x"), "SELECT 1"))
                .hasMessageContaining("unknown key token");
        assertThatThrownBy(() -> Queries.once(folder, "t.db", Map.of("records", "x"), "SELECT 1"))
                .hasMessageContaining("unknown key records");
    }
}
