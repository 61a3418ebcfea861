package dev.mullion.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.connectors.file.Queries.Answer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A small file is read in Java and a large one by the executor, where it can. Both must give the same values. */
class DirectScanTest extends InFolder {
    private static final int COPIES = 700;
    private static final String PADDING = "x".repeat(100);

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | 0 ~ -0 ~ 9223372036854775807 ~ -9223372036854775808 ~ null
            true  | 123456789012345678901234567890 ~ -1 ~ 9223372036854775808
            true  | 0.29 ~ 9999999999999.99 ~ -1.1 ~ 7
            true  | 0.000000000000001 ~ 0.999999999999999
            false | 12345678901234567.89 ~ 1
            true  | 1e3 ~ 0.30000000000000004 ~ 1000000000000000000000000000000 ~ -1.5E-7
            false | NaN ~ 1
            true  | true ~ false
            true  | "é\\n\\"\\u00e9😀" ~ "" ~ " 1 " ~ "2026-01-01T10:00:00"
            false | "\\ud800" ~ "\\u0000"
            true  | "2026-01-01" ~ "0001-01-01"
            true  | "2026-01-01T10:00:00.1234569" ~ "2026-01-01 23:59:59" ~ "2026-01-02" ~ "1960-01-01T00:00:00.9999999"
            true  | "2026-01-01T10:00:00Z" ~ "2026-01-01T10:00:00.5-03:30" ~ "2026-01-01 10:00:00+02" ~ "2026-01-01T10:00:00+0545"
            false | "13/01/2026"
            true  | {"a": [1, -2.5, 3.0, 0.0001, null], "b": "é/\\n😀"} ~ [] ~ {}
            false | {"a": 1.10}
            false | [1e2, -0]
            false | [1] ~ [2] ~ "x"
            true  | null
            """)
    void json(boolean direct, String values) throws IOException {
        String lines = Stream.of(values.split(" ~ ", -1))
                .map(value -> "{\"it's \\\"v\\\"\":" + value + ",\"p\":\"" + PADDING + "\"}\n")
                .collect(Collectors.joining());
        compare("t.jsonl", lines, lines.repeat(COPIES), direct);
        compare("t.json", lines, "[" + lines.repeat(COPIES).strip().replace("\n", ",\n") + "]", direct);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | 1 ~ -0 ~  ~ "7"
            true  | 12345678901234567.89 ~ 1
            true  | 1e3 ~ 2.5
            true  | TRUE ~ false
            true  | 007 ~ NULL ~ \\N ~ "a,""b"" " ~ #x ~ 'q
            true  | 2026-01-01T10:00:00.1234569 ~ 2026-01-02
            true  | 2026-01-01T10:00:00Z ~ 2026-01-01 10:00:00+02
            false | 1 ~ NA
            false | "1,5" ~ 2
            false | x ~ ""
            false | 5" nail
            """)
    void csv(boolean direct, String values) throws IOException {
        String rows = Stream.of(values.split(" ~ ", -1))
                .map(value -> value + "," + PADDING + "\n")
                .collect(Collectors.joining());
        compare("t.csv", "v,p\n" + rows, "v,p\n" + rows.repeat(COPIES), direct);
        compare(
                "t.csv",
                "v,p\n" + rows,
                ("v,p\n" + rows.repeat(COPIES)).replace("\n", "\r\n").strip(),
                direct);
    }

    @Test
    void filesOfSeveralLayoutsAreOneTable() throws IOException {
        settle(write("t/it's [a].csv", "a,b\n" + ("1," + PADDING + "\n").repeat(COPIES)));
        settle(write("t/it's a.csv.gz", gzip("c;A\n\"x\ny\";2.5\n")));
        settle(write("t/z.csv", "a,b\n"));
        try (Queries queries = new Queries(folder, ".", Map.of())) {
            assertThat(queries.rows("SELECT SUM(a), COUNT(b), MAX(c) FROM s.t")).containsExactly("702.5|700|x\ny");
            assertThat(queries.rows("SELECT COUNT(*) FROM s.t")).containsExactly("701");
            assertThat(String.join("\n", queries.rows("EXPLAIN SELECT SUM(a) FROM s.t")))
                    .contains("read a from ./t", "a file can only be read")
                    .doesNotContain("row by row");
        }
    }

    @Test
    void aLineEndThatABufferCutsIsStillOne() throws IOException {
        // Rows of an odd length put a buffer's end between CR and LF sooner or later.
        settle(write("t.csv", "a\r\n" + "1\r\n".repeat(300_000)));
        try (Queries queries = new Queries(folder, "t.csv", Map.of())) {
            assertThat(String.join("\n", queries.rows("EXPLAIN SELECT a FROM s")))
                    .doesNotContain("row by row");
            assertThat(queries.rows("SELECT SUM(a) FROM s")).containsExactly("300000");
        }
    }

    private void compare(String name, String small, String large, boolean direct) throws IOException {
        Answer once = read(name, small);
        settle(write(name, large));
        try (Queries queries = new Queries(folder, name, Map.of())) {
            assertThat(String.join("\n", queries.rows("EXPLAIN SELECT * FROM s"))
                            .contains("row by row"))
                    .isEqualTo(!direct);
            Answer many = queries.ask("SELECT * FROM s");
            assertThat(many.columns()).isEqualTo(once.columns());
            assertThat(many.rows()).hasSize(once.rows().size() * COPIES);
            assertThat(many.rows().subList(0, once.rows().size())).isEqualTo(once.rows());
        }
    }

    private static void settle(Path file) throws IOException {
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
    }
}
