package dev.mullion.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.file.Queries.Answer;
import dev.mullion.connectors.file.format.RecordReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvTest extends InFolder {
    private static final String CLEAN = """
            id,name,day,price
            1,Zoë,2026-01-02,1234.50
            2,Al,2026-01-13,-0.25
            """;
    private static final String COLUMNS = "id BIGINT, name VARCHAR, day DATE, price DECIMAL(18, 2)";
    private static final List<String> ROWS = List.of("1|Zoë|2026-01-02|1234.50", "2|Al|2026-01-13|-0.25");

    static Stream<Arguments> savedFiles() {
        String semicolons = CLEAN.replace(',', ';').replace('.', ',');
        return Stream.of(
                Arguments.of("clean", CLEAN),
                Arguments.of("byte-order mark", "\uFEFF" + CLEAN),
                Arguments.of("CRLF", CLEAN.replace("\n", "\r\n")),
                Arguments.of("CR", CLEAN.replace("\n", "\r")),
                Arguments.of("no last line end", CLEAN.strip()),
                Arguments.of("tabs", CLEAN.replace(',', '\t')),
                Arguments.of("bars", CLEAN.replace(',', '|')),
                Arguments.of("decimal commas", semicolons),
                Arguments.of("thousands points", semicolons.replace("1234", "1.234")),
                Arguments.of("thousands spaces", semicolons.replace("1234", "1\u00a0234")),
                Arguments.of("thousands commas", CLEAN.replace("1234.50", "\"1,234.50\"")),
                Arguments.of("accountants' minus", CLEAN.replace("-0.25", "(0.25)")),
                Arguments.of("sep line", "sep=;\n" + semicolons),
                Arguments.of("title", "Prices\n\n" + CLEAN),
                Arguments.of("title with no gap", "Prices\n" + CLEAN),
                Arguments.of("padded title", "Prices,,,\n,,,\n" + CLEAN),
                Arguments.of("export details", "Exported,2026-02-01\nBy,Ana\n\n" + CLEAN),
                Arguments.of("blank rows", "\n" + CLEAN.replace("\n2", "\n\n  \n2") + ",,,\n\n"),
                Arguments.of("spaces", CLEAN.replace(",", " , ")),
                Arguments.of("all quoted", CLEAN.replaceAll("[^,\n]+", "\"$0\"")),
                Arguments.of("trailing delimiter", CLEAN.replace("\n", ",\n")),
                Arguments.of("day first", CLEAN.replaceAll("2026-01-(..)", "$1/01/2026")),
                Arguments.of("month first", CLEAN.replaceAll("2026-01-0?(\\d+)", "1/$1/26")),
                Arguments.of("dotted dates", CLEAN.replaceAll("2026-01-(..)", "$1.01.2026")),
                Arguments.of("month names", CLEAN.replaceAll("2026-01-(..)", "$1-Jan-2026")),
                Arguments.of("long month names", CLEAN.replaceAll("2026-01-(..)", "\"January $1, 2026\"")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", "\r\r\n\n", "\n\r"})
    void aLineEndInQuotesStaysAsItIs(String inside) {
        for (String end : List.of("\n", "\r\n", "\r")) {
            String text =
                    "a,b" + end + "\"x" + inside + "y\",\"z" + inside + "\"" + end + "\"" + inside + "\"\"\",w" + end;
            assertThat(read("t.csv", text).rows()).containsExactly("x" + inside + "y|z" + inside, inside + "\"|w");
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("savedFiles")
    void readsLikeTheCleanFile(String variant, String text) {
        Answer answer = read("t.csv", text);
        assertThat(answer.columns()).isEqualTo(COLUMNS);
        assertThat(answer.rows()).isEqualTo(ROWS);
        assertThat(answer.warnings()).hasSize(variant.matches(".*(title|details).*") ? 1 : 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkGivesTheEncoding(String charset) {
        byte[] text = ("\uFEFF" + CLEAN).getBytes(Charset.forName(charset));
        assertThat(read("t.csv", text, Map.of("encoding", "windows-1252")).rows())
                .isEqualTo(ROWS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "windows-1252"})
    void anyOtherEncodingMustBeNamed(String charset) {
        byte[] text = CLEAN.getBytes(Charset.forName(charset));
        assertThatThrownBy(() -> read("t.csv", text, Map.of("on_error", "skip")))
                .hasMessageContaining("set encoding");
        assertThat(read("t.csv", text, Map.of("encoding", charset)).rows()).isEqualTo(ROWS);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            t.csv   | name~CAFÉ® Noir~Müller                    | line 3
            t.jsonl | {"name":"CAFÉ® Noir"}~{"name":"Müller"}   | line 2
            t.json  | [{"name":"CAFÉ® Noir"},{"name":"Müller"}] | line 1
            """)
    void bytesThatAreNotUtf8AreNeverRepaired(String name, String lines, String place) {
        byte[] text = lines.replace('~', '\n').getBytes(Charset.forName("windows-1252"));
        assertThatThrownBy(() -> read(name, text, Map.of())).hasMessageContainingAll(place, "encoding", "windows-1252");
        assertThat(read(name, text, Map.of("encoding", "windows-1252")).rows()).containsExactly("CAFÉ® Noir", "Müller");
    }

    @Test
    void readsAllColumnsOfTheWidestTable() {
        List<String> numbers = IntStream.range(0, RecordReader.MAX_FIELDS)
                .mapToObj(Integer::toString)
                .toList();
        String row = String.join(",", numbers) + "\n";
        write("t.csv", "q" + String.join(",q", numbers) + "\n" + row + row);
        assertThat(Queries.once(folder, "t.csv", Map.of(), "SELECT * FROM s WHERE q1 = 1 ORDER BY q4095")
                        .rows())
                .containsExactly(String.join("|", numbers), String.join("|", numbers));
    }

    @Test
    void takesAnyEncodingThatJavaKnows() {
        byte[] text = "a\nРепо\n".getBytes(Charset.forName("windows-1251"));
        assertThat(read("t.csv", text, Map.of("encoding", "windows-1251")).rows())
                .containsExactly("Репо");
    }

    @Test
    void keepsCharactersThatCrossABufferEnd() {
        String wide = "é😀€".repeat(40_000);
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16)) {
            Answer answer = read("t.csv", ("a,b\n1,\"" + wide + "\r\n" + wide + "\"\n").getBytes(charset), Map.of());
            assertThat(answer.rows().equals(List.of("1|" + wide + "\r\n" + wide)))
                    .isTrue();
            assertThat(answer.warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            00123 45                                   | VARCHAR        | 00123 45
            +4915112345678 +4915112345679              | VARCHAR        | +4915112345678 +4915112345679
            192.168.100.200                            | VARCHAR        | 192.168.100.200
            NA DE                                      | VARCHAR        | NA DE
            1 NA 3                                     | BIGINT         | 1 NULL 3
            1.234 2.500                                | DECIMAL(18, 3) | 1.234 2.500
            9223372036854775807 9223372036854775808    | DECIMAL(38, 0) | 9223372036854775807 9223372036854775808
            12345678901234567.89 1                     | DECIMAL(38, 2) | 12345678901234567.89 1.00
            0.30000000000000004 2.5                    | DOUBLE         | 0.30000000000000004 2.5
            1e3 NaN -inf                               | DOUBLE         | 1000.0 NaN -Infinity
            TRUE false                                 | BOOLEAN        | true false
            2026-02-30 2026-02-31                      | VARCHAR        | 2026-02-30 2026-02-31
            1.2.24 1.10.24                             | VARCHAR        | 1.2.24 1.10.24
            """)
    void typesAColumnByAllItsValues(String values, String type, String expected) {
        Answer answer = read("t.csv", "v\n" + values.replace(' ', '\n'));
        assertThat(answer.columns()).isEqualTo("v " + type);
        assertThat(String.join(" ", answer.rows())).isEqualTo(expected);
    }

    @Test
    void readsClocksAndOffsets() {
        assertThat(read("t.csv", """
                local,zoned
                1/13/2026 12:05 AM,2026-01-01T10:00:00+02:00
                1/2/2026 3:04:05.1234567 PM,"Thu, 01 Jan 2026 10:00:00 GMT"
                """).rows())
                .containsExactly(
                        "2026-01-13 00:05:00|2026-01-01 08:00:00", "2026-01-02 15:04:05.123456|2026-01-01 10:00:00");
    }

    @Test
    void anAmbiguousDateFailsOnlyTheQueriesThatReadIt() {
        String text = "id,day\n1,01/02/2026\n";
        assertThatThrownBy(() -> read("t.csv", text))
                .hasMessageContainingAll("'01/02/2026' (t.csv, line 2)", "date_order");
        assertThat(Queries.once(folder, "t.csv", Map.of(), "SELECT id FROM s").rows())
                .containsExactly("1");
        assertThat(read("t.csv", text, Map.of("date_order", "dmy")).rows()).containsExactly("1|2026-02-01");
        assertThat(read("t.csv", text, Map.of("date_order", "mdy")).rows()).containsExactly("1|2026-01-02");
        assertThatThrownBy(() -> read("t.csv", "day\n13/01/2026\n01/13/2026\n")).hasMessageContaining("date_order");
    }

    @Test
    void anAmbiguousMarkIsSettledByAnotherColumnOrTheOption() {
        String text = "id;qty\n1;1.234\n";
        assertThatThrownBy(() -> read("t.csv", text))
                .hasMessageContainingAll("'1.234' (t.csv, line 2)", "decimal_mark");
        assertThatThrownBy(() -> read("t.csv", "id,qty\n1,\"1,234\"\n")).hasMessageContaining("decimal_mark");
        assertThat(read("t.csv", text, Map.of("decimal_mark", "comma")).rows()).containsExactly("1|1234");
        assertThat(read("t.csv", text, Map.of("decimal_mark", "point")).rows()).containsExactly("1|1.234");
        assertThat(read("t.csv", "price;qty\n2,5;1.234\n").rows()).containsExactly("2.5|1234");
    }

    @Test
    void aStrayValueInTheLastRowIsKeptOrDeclaredAMisfit() {
        String text = "v\n" + "1\n".repeat(5000) + "ca. 2\n";
        Answer asText = read("t.csv", text);
        assertThat(asText.rows()).endsWith("ca. 2");
        assertThat(asText.columns()).isEqualTo("v OTHER");
        assertThat(read("t.csv", text, Map.of("on_misfit", "as_null")).rows()).endsWith("1", "NULL");
        assertThatThrownBy(() -> read("t.csv", text, declaring(Map.of("v", "int"))))
                .hasMessageContainingAll("[MISFIT] t.csv, line 5002", "'ca. 2'", "on_misfit");
        assertThatThrownBy(() -> read("t.csv", "v\n1.5\n", declaring(Map.of("v", "int"))))
                .hasMessageContaining("[MISFIT]");
    }

    @Test
    void quotesKeepWhatIsInsideThem() {
        assertThat(read("t.csv", "a,b\n\" x,\"\"y\"\"\n\",5\" nail\n\"\",\n").rows())
                .containsExactly(" x,\"y\"\n|5\" nail", "|NULL");
        assertThat(read("t.csv", "a,b\nx , y\n", Map.of("trim", false)).rows()).containsExactly("x | y");
    }

    @Test
    void namesEveryColumn() {
        assertThat(read("t.csv", ", Unit  Price ,a,A\n0,1,2,3\n").columns())
                .isEqualTo("column_1 BIGINT, Unit Price BIGINT, a BIGINT, A_2 BIGINT");
        assertThatThrownBy(() -> read("t.csv", "1,2\n3,4\n")).hasMessageContaining("header: false");
        assertThat(read("t.csv", "land,2019,2020\nNO,3,4\n").rows()).containsExactly("NO|3|4");
        assertThat(read("t.csv", "1,2\n3,4\n", Map.of("header", false)).rows()).containsExactly("1|2", "3|4");
        assertThat(read("t.csv", "x,y\na,b\n1,2\n", Map.of("skip_rows", 1)).columns())
                .isEqualTo("a BIGINT, b BIGINT");
    }

    @Test
    void numbersWithUnitsHaveNoOrderUnlessDeclared() {
        Answer answer = read("t.csv", "price,share,street\n$1.50,5%,12 Main\n");
        assertThat(answer.rows()).containsExactly("$1.50|5%|12 Main");
        assertThat(answer.columns()).isEqualTo("price OTHER, share OTHER, street VARCHAR");
        assertThat(read("t.csv", "price\n$1.50\n-$2\n3 €\n", declaring(Map.of("price", "decimal(5, 2)")))
                        .rows())
                .containsExactly("1.50", "-2.00", "3.00");
    }

    @Test
    void numbersThatOnlyADoubleHoldsAreNotRoundedUnasked() {
        String text = "v\n1e3\n9007199254740993\n";
        assertThatThrownBy(() -> read("t.csv", text)).hasMessageContainingAll("column v", "would round", "columns");
        assertThat(read("t.csv", text, declaring(Map.of("v", "bigint"))).rows())
                .containsExactly("1000", "9007199254740993");
        assertThat(read("t.csv", "v\n0.1234567890123456789012345\n").rows())
                .containsExactly("0.1234567890123456789012345");
    }

    @ParameterizedTest
    @ValueSource(strings = {",kg,m2", "(text),[kg],1/s", ",kg,", "-,%,°C"})
    void aRowOfUnitsNeedsAnOption(String units) {
        String text = "who,mass,area\n" + units + "\na,1.5,2\nb,NA,3\nc,2.5,4\n";
        assertThatThrownBy(() -> read("t.csv", text)).hasMessageContainingAll("units", "line 1", "header_rows");
        assertThat(read("t.csv", text, Map.of("header_rows", 1)).rows()).hasSize(4);
        assertThat(read("t.csv", text, Map.of("header_rows", 2)).rows())
                .isEqualTo(read("t.csv", text.replace(units + "\n", "")).rows());
    }

    @ParameterizedTest
    @ValueSource(strings = {"z,unknown,", "z,NA,-", "z,$1,(2)", "z,1e5,NaN", "z,few,7"})
    void aFirstRowWithAStrayValueIsData(String first) {
        assertThat(read("t.csv", "who,mass,area\n" + first + "\na,1.5,2\nc,2.5,4\n")
                        .rows())
                .hasSize(3);
    }

    @Test
    void aLongListOfNumbersInTheFirstRowIsData() {
        String text = "who,readings\nz," + "1 ".repeat(25_000) + "end\na,1\nc,2\n";
        assertThat(read("t.csv", text).rows()).hasSize(3);
    }

    @Test
    void aRowOfTotalsNeedsAnOption() {
        String text = "who,n\na,1\n\nTotal,1\n";
        assertThatThrownBy(() -> read("t.csv", text)).hasMessageContainingAll("totals", "line 4", "footer_rows");
        assertThat(read("t.csv", text, Map.of("footer_rows", 0)).rows()).containsExactly("a|1", "Total|1");
        assertThat(read("t.csv", text + "\"printed \"today\n\n", Map.of("footer_rows", 2))
                        .rows())
                .containsExactly("a|1");
    }

    @Test
    void aTitleThatCouldBeTheHeaderNeedsAnOption() {
        String text = "name,,,\nAnn,red,cat,tea\nBob,blue,dog,milk\n";
        assertThatThrownBy(() -> read("t.csv", text)).hasMessageContaining("skip_rows: 1");
        assertThat(read("t.csv", text, Map.of("skip_rows", 0)).rows()).hasSize(2);
    }

    @Test
    void quotesAreAsTheOptionSays() {
        String text = "id\tname\n1\t\"Big\n2\tpipe 5\"\n";
        assertThatThrownBy(() -> read("t.tsv", text)).hasMessageContainingAll("line 2", "quote: none");
        assertThat(read("t.tsv", text, Map.of("quote", "none")).rows()).containsExactly("1|\"Big", "2|pipe 5\"");
        assertThat(read("t.tsv", text, Map.of("quote", "\"")).rows()).containsExactly("1|Big\n2\tpipe 5");
        assertThat(read("t.csv", "a,b\n'x,''y',\"\n", Map.of("quote", "'")).rows())
                .containsExactly("x,'y|\"");
    }

    @Test
    void twoDigitYearsFarAheadNeedTheirCentury() {
        String text = "held\n6/17/67\n5/22/95\n";
        assertThatThrownBy(() -> read("t.csv", text)).hasMessageContainingAll("6/17/67", "century_start");
        assertThat(read("t.csv", text, Map.of("century_start", 1930)).rows())
                .containsExactly("1967-06-17", "1995-05-22");
    }

    @Test
    void dateOrderHoldsForDotsToo() {
        assertThat(read("t.csv", "d\n03.04.2026\n03.25.2026\n", Map.of("date_order", "mdy"))
                        .rows())
                .containsExactly("2026-03-04", "2026-03-25");
    }

    @Test
    void aPlusOnEveryNumberIsKept() {
        assertThat(read("t.csv", "code,change\n+264,+5\n+47,-3\n").rows()).containsExactly("+264|5", "+47|-3");
    }

    @Test
    void aBadRowFailsOrIsSkippedAndCounted() {
        String text = "a,b\n1,\"x\ny\"\n2\n3,z\n4,z,z\n";
        assertThatThrownBy(() -> read("t.csv", text))
                .hasMessageContainingAll("[MALFORMED_INPUT]", "t.csv, line 4", "on_error: skip");
        Answer skipped = read("t.csv", text, Map.of("on_error", "skip"));
        assertThat(skipped.rows()).containsExactly("1|x\ny", "3|z");
        assertThat(skipped.warnings()).singleElement().asString().contains("2 malformed records", "line 4");
    }

    @Test
    void anOpenQuoteIsNeverSkipped() {
        assertThatThrownBy(() -> read("t.csv", "a,b\n1,\"x\n2,y\n", Map.of("on_error", "skip")))
                .hasMessageContainingAll("t.csv, line 2", "never closes");
    }

    @Test
    void oneColumnOfDecimalCommasIsNotTakenForTwo() {
        assertThatThrownBy(() -> read("t.csv", "price\n1,5\n2,5\n")).hasMessageContainingAll("line 2", "delimiter");
        assertThat(read("t.csv", "price\n1,5\n2,5\n", Map.of("delimiter", ";")).rows())
                .containsExactly("1.5", "2.5");
    }
}
