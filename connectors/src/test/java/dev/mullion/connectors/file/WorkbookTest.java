package dev.mullion.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

/** Workbooks, each written here part by part as ECMA-376 lays them out. */
class WorkbookTest extends InFolder {
    private static final String MAIN = "xmlns='http://schemas.openxmlformats.org/spreadsheetml/2006/main'";
    private static final String RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

    /** Styles 1 to 5: a date, a timestamp, a time, a length of time, and a number with a unit. */
    private static final String STYLES =
            "<styleSheet " + MAIN + "><numFmts><numFmt numFmtId='164' formatCode='dd.mm.yyyy\\ hh:mm'/>"
                    + "<numFmt numFmtId='165' formatCode='[Red]0.0&quot; days&quot;'/></numFmts><cellXfs><xf numFmtId='0'/>"
                    + "<xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='21'/><xf numFmtId='46'/><xf numFmtId='165'/></cellXfs></styleSheet>";

    @Test
    void readsEachCellAsWhatItIs() throws IOException {
        book(
                "t.xlsx",
                false,
                sheet(
                        row(
                                text("n"),
                                text("day"),
                                text("at"),
                                text("clock"),
                                text("long"),
                                text("code"),
                                text("ok"),
                                text("f"),
                                text("note")),
                        row(
                                value(5, "1.1000000000000001"),
                                value(1, "46023"),
                                value(2, "46023.750694444447"),
                                value(3, "0.5"),
                                value(4, "1.25"),
                                text("1E5"),
                                "<c t='b'><v>1</v></c>",
                                "<c><f>1/4</f><v>0.25</v></c>",
                                text("a,\"b\"\nc_x000D_")),
                        row(
                                value(0, "1.234"),
                                value(1, "59"),
                                value(2, "46024"),
                                "<c/>",
                                "<c/>",
                                text("20"),
                                "<c t='b'><v>0</v></c>",
                                "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>")));

        Queries.Answer answer = Queries.once(folder, ".", Map.of("decimal_mark", "comma"), "SELECT * FROM s.t");

        assertThat(answer.columns())
                .matches(
                        "n DECIMAL.*, day DATE, at TIMESTAMP, clock VARCHAR, long VARCHAR, code VARCHAR, ok BOOLEAN, f DECIMAL.*, note VARCHAR");
        assertThat(answer.rows())
                .containsExactly(
                        "1.100|2026-01-01|2026-01-01 18:01:00|12:00:00|30:00:00|1E5|true|0.25|a,\"b\"\nc\r",
                        "1.234|1900-02-28|2026-01-02 00:00:00|NULL|NULL|20|false|NULL|NULL");
    }

    @Test
    void countsDaysFrom1904WhereTheWorkbookDoes() throws IOException {
        book("t.xlsx", true, sheet(row(text("day")), row(value(1, "44561"))));

        assertThat(Queries.once(folder, ".", Map.of(), "SELECT * FROM s.t").rows())
                .containsExactly("2026-01-01");
    }

    @Test
    void titlesAndTotalsAreAsInCsv() throws IOException {
        book(
                "t.xlsx",
                false,
                sheet(
                        row(text("Sales of 2026")),
                        row(),
                        row(text("city"), text("n")),
                        row(text("Oslo"), value(0, "1")),
                        row(text("Bern"), value(0, "2")),
                        row(text("Total"), "<c><f>SUM(B4:B5)</f><v>3</v></c>")));

        assertThatThrownBy(() -> Queries.once(folder, ".", Map.of(), "SELECT * FROM s.t"))
                .hasMessageContaining("row of totals, on line 6");
        Queries.Answer answer = Queries.once(folder, ".", Map.of("footer_rows", 1), "SELECT * FROM s.t");
        assertThat(answer.rows()).containsExactly("Oslo|1", "Bern|2");
        assertThat(answer.warnings()).singleElement().asString().contains("header on line 3");
    }

    @Test
    void aNoteBelowTheTableIsNoRow() throws IOException {
        book(
                "t.xlsx",
                false,
                sheet(
                        row(text("id"), text("n")),
                        row(value(0, "1"), value(0, "2")),
                        row(),
                        row(text("Source: finance"))));

        assertThatThrownBy(() -> Queries.once(folder, ".", Map.of(), "SELECT * FROM s.t"))
                .hasMessageContaining("a note, from line 4");
        assertThat(Queries.once(folder, ".", Map.of("footer_rows", 1), "SELECT * FROM s.t")
                        .rows())
                .containsExactly("1|2");
    }

    @Test
    void eachSheetIsATableAndNoneDisplacesAnotherFile() throws IOException {
        String one = sheet(row(text("n")), row(value(0, "1")));
        book("two.xlsx", false, one, sheet(row(text("n")), row(value(0, "2"))));
        book("sales.xlsx", false, one, sheet());
        write("sales.csv", "n\n3\n");
        write("broken.xlsx", "no archive");

        try (Queries inFolder = new Queries(folder, ".", Map.of());
                Queries alone = new Queries(folder, "two.xlsx", Map.of())) {
            assertThat(inFolder.tables()).containsExactly("broken", "sales", "sales_xlsx", "two_S1", "two_S2");
            assertThat(inFolder.rows("SELECT * FROM s.sales, s.two_s2, s.sales_xlsx"))
                    .containsExactly("3|2|1");
            assertThatThrownBy(() -> inFolder.rows("SELECT * FROM s.broken"))
                    .hasMessageContainingAll("MALFORMED_INPUT", "no whole .xlsx");
            assertThat(alone.tables()).containsExactly("S1", "S2");
        }
    }

    @Test
    void aChartOnASheetOfItsOwnIsNoTable() throws IOException {
        String chart = "<chartsheet " + MAIN + "><sheetViews><sheetView workbookViewId='0'/></sheetViews></chartsheet>";
        book("sales.xlsx", false, chart, sheet(row(text("n")), row(value(0, "1"))));
        try (Queries queries = new Queries(folder, ".", Map.of())) {
            assertThat(queries.tables()).containsExactly("sales");
            assertThat(queries.rows("SELECT * FROM s.sales")).containsExactly("1");
        }
    }

    @Test
    void refusesAFormulaWithNoValueAndACellThatUnpacksTooFar() throws IOException {
        book("formula.xlsx", false, sheet(row(text("n")), row("<c><f>1+1</f></c>")));
        book("bomb.xlsx", false, sheet(row(text("n")), row(text("x".repeat(3 << 20)))));

        try (Queries queries = new Queries(folder, ".", Map.of())) {
            assertThatThrownBy(() -> queries.rows("SELECT * FROM s.formula"))
                    .hasMessageContaining("the formula in A2 has no saved value");
            assertThatThrownBy(() -> queries.rows("SELECT * FROM s.bomb")).hasMessageContaining("LIMIT_EXCEEDED");
        }
    }

    private static String text(String text) {
        return "<c t='inlineStr'><is><t xml:space='preserve'>" + text + "</t></is></c>";
    }

    private static String value(int style, String number) {
        return "<c s='" + style + "'><v>" + number + "</v></c>";
    }

    private static List<String> row(String... cells) {
        return List.of(cells);
    }

    @SafeVarargs
    private static String sheet(List<String>... rows) {
        StringBuilder xml = new StringBuilder("<worksheet " + MAIN + "><sheetData>");
        for (int row = 1; row <= rows.length; row++) {
            xml.append("<row r='").append(row).append("'>");
            for (int column = 0; column < rows[row - 1].size(); column++) {
                xml.append(rows[row - 1].get(column).replaceFirst("<c", "<c r='" + (char) ('A' + column) + row + "'"));
            }
            xml.append("</row>");
        }
        return xml + "</sheetData></worksheet>";
    }

    private void book(String name, boolean from1904, String... sheets) throws IOException {
        Map<String, String> parts = new LinkedHashMap<>();
        StringBuilder listed = new StringBuilder();
        StringBuilder related = new StringBuilder();
        for (int number = 1; number <= sheets.length; number++) {
            String kind = sheets[number - 1].startsWith("<chartsheet") ? "chartsheet" : "worksheet";
            parts.put("xl/" + kind + "s/sheet" + number + ".xml", sheets[number - 1]);
            listed.append("<sheet name='S%1$d' sheetId='%1$d' r:id='r%1$d'/>".formatted(number));
            related.append("<Relationship Id='r%1$d' Type='%2$s/%3$s' Target='%3$ss/sheet%1$d.xml'/>"
                    .formatted(number, RELATIONS, kind));
        }
        String type = "application/vnd.openxmlformats-officedocument.spreadsheetml.";
        parts.put(
                "[Content_Types].xml",
                "<Types><Override PartName='/xl/workbook.xml' ContentType='" + type
                        + "sheet.main+xml'/><Override PartName='/xl/styles.xml' ContentType='" + type
                        + "styles+xml'/></Types>");
        parts.put(
                "xl/workbook.xml",
                "<workbook " + MAIN + " xmlns:r='" + RELATIONS + "'><workbookPr date1904='" + (from1904 ? 1 : 0)
                        + "'/><sheets>" + listed + "</sheets></workbook>");
        parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + related + "</Relationships>");
        parts.put("xl/styles.xml", STYLES);
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve(name)))) {
            for (Map.Entry<String, String> part : parts.entrySet()) {
                zip.putNextEntry(new ZipEntry(part.getKey()));
                zip.write(part.getValue().getBytes(StandardCharsets.UTF_8));
            }
        }
    }
}
