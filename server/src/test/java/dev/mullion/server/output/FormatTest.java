package dev.mullion.server.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormatTest {
    private static final List<Heading> MIXED = List.of(new Heading("text", "VARCHAR"), new Heading("n", "DOUBLE"));

    @Test
    void aTableAlignsByTerminalCellsAndShowsControlCharacters() throws IOException {
        assertThat(print(
                        Format.TABLE,
                        MIXED,
                        row("日本😀", "87.50"),
                        row("e\u0301", "1.0E10"),
                        row("a\n\033", "1.0E300"),
                        row("1.50", "NaN"),
                        row(null, "110.00")))
                .isEqualTo("""
                         text                 n
                         ─────────  ───────────
                         日本😀            87.5
                         e\u0301          10000000000
                         a\\n\\u001b        1E300
                         1.50               NaN
                         NULL               110
                        (5 rows)
                        """);
    }

    @Test
    void aLongTableIsPrintedBeforeItEnds() throws IOException {
        StringWriter out = new StringWriter();
        Printer printer = Format.TABLE.printer(MIXED, false, false, out);
        for (int row = 0; row < 25_000; row++) {
            printer.row(row("a", "1"));
        }
        assertThat(out.toString().lines().count()).isGreaterThan(15_000);
        printer.end();
        assertThat(out.toString()).endsWith("(25000 rows)\n").hasLineCount(25_003);
    }

    @Test
    void csvQuotesAndKeepsFormulasAsText() throws IOException {
        assertThat(print(
                        Format.CSV,
                        MIXED,
                        row("a,\"b\"\nc", "-1.50"),
                        row("", null),
                        row(null, "-Infinity"),
                        row("=1+1", "0"),
                        row(" @SUM(A1)", "0"),
                        row("-2+3", "0"),
                        row("-2.5", "0")))
                .isEqualTo(
                        "text,n\n\"a,\"\"b\"\"\nc\",-1.50\n\"\",\n,-Infinity\n'=1+1,0\n' @SUM(A1),0\n'-2+3,0\n-2.5,0\n");
    }

    @Test
    void jsonKeepsEveryValueOfARepeatedLabel() throws IOException {
        List<Heading> headings = List.of(
                new Heading("a", "DECIMAL(38, 2)"),
                new Heading("a", "DOUBLE"),
                new Heading("a_2", "BOOLEAN"),
                new Heading("\"", "VARCHAR"));
        assertThat(print(Format.JSONL, headings, row("123456789012345678901234567890.10", "NaN", "true", "1\n")))
                .isEqualTo(
                        "{\"a\":123456789012345678901234567890.10,\"a_3\":\"NaN\",\"a_2\":true,\"\\\"\":\"1\\n\"}\n");
    }

    @Test
    void anEmptyResultIsWellFormed() throws IOException {
        assertThat(print(Format.TABLE, MIXED)).isEqualTo(" text  n\n ────  ─\n(0 rows)\n");
        assertThat(print(Format.CSV, MIXED)).isEqualTo("text,n\n");
        assertThat(print(Format.JSON, MIXED)).isEqualTo("[]\n");
        assertThat(print(Format.JSONL, MIXED)).isEmpty();
    }

    private static List<String> row(String... values) {
        return Arrays.asList(values);
    }

    @SafeVarargs
    private static String print(Format format, List<Heading> headings, List<String>... rows) throws IOException {
        StringWriter out = new StringWriter();
        Printer printer = format.printer(headings, false, false, out);
        for (List<String> row : rows) {
            printer.row(row);
        }
        printer.end();
        return out.toString();
    }
}
