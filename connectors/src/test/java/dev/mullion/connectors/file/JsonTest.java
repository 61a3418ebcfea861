package dev.mullion.connectors.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.connectors.file.Queries.Answer;
import dev.mullion.connectors.file.format.RecordReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonTest extends InFolder {
    private static final String FIRST = "{\"id\":1,\"t\":\"2026-01-02T09:30:00\",\"price\":1.50}";
    private static final String SECOND = "{\"price\": 2, \"id\": 2, \"note\": \"Zo\\u00eb\"}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[%s,%s]",
                "%s\n%s\n",
                "\uFEFF%s\r\n\r\n  \r\n%s",
                "%s %s",
                "[\n  %s,\n  %s\n]\n",
                "[%s][%s]",
                "%s\r%s\r"
            })
    void readsEveryLayout(String layout) {
        Answer answer = read("t.json", String.format(layout, FIRST, SECOND));
        assertThat(answer.columns()).isEqualTo("id BIGINT, t TIMESTAMP, price DECIMAL(18, 2), note VARCHAR");
        assertThat(answer.rows()).containsExactly("1|2026-01-02 09:30:00|1.50|NULL", "2|NULL|2.00|Zoë");
    }

    @Test
    void readsOneObjectAndRecordsUnderAPath() {
        String text =
                "{\n\"meta\": {\"items\": 0}, \"data\": {\"n\": [], \"items\": [{\"a\":1},{\"a\":2}], \"z\": {}}}";
        assertThat(read("t.json", text).rows()).hasSize(1);
        assertThat(read("t.json", text + text, Map.of("records", "data.items")).rows())
                .containsExactly("1", "2", "1", "2");
        assertThatThrownBy(() -> read("t.json", text, Map.of("records", "data.item")))
                .hasMessageContainingAll("t.json, line 2", "no field item", "n, items, z");
        assertThatThrownBy(() -> read("t.json", text.substring(0, text.length() - 2), Map.of("records", "data.items")))
                .hasMessageContaining("cut off");
    }

    @Test
    void nothingIsNoRows() {
        assertThat(read("t.json", "[]")).isEqualTo(new Answer("column_1 VARCHAR", List.of(), List.of()));
        for (String name : List.of("t.json", "t.csv")) {
            assertThat(read(name, ""))
                    .isEqualTo(new Answer("column_1 VARCHAR", List.of(), List.of(name + " is empty")));
        }
    }

    @Test
    void numbersKeepTheirDigits() {
        assertThat(read(
                                "t.jsonl",
                                "{\"big\":123456789012345678901234567890,\"d\":12345678901234567.89,\"o\":{\"x\": [1.10, 12345678901234567.89]}}")
                        .rows())
                .containsExactly(
                        "123456789012345678901234567890|12345678901234567.89|{\"x\":[1.10,12345678901234567.89]}");
    }

    @Test
    void theLastRecordOfALargeFileCountsAsMuchAsTheFirst() {
        String many =
                "{\"id\":1,\"v\":10,\"t\":\"2026-01-02\",\"padding\":\"........................................\"}\n"
                        .repeat(120_000);
        write("t.jsonl", many + "{\"id\":2,\"v\":0.125,\"t\":\"soon\",\"late\":true}\n");
        assertThat(Queries.once(folder, "t.jsonl", Map.of(), "SELECT COUNT(*), SUM(v), MAX(t), COUNT(late) FROM s")
                        .rows())
                .containsExactly("120001|1200000.125|soon|1");
        assertThatThrownBy(() -> read("t.jsonl", many + "{\"id\":"))
                .hasMessageContaining("t.jsonl, line 120001: the JSON is cut off");
    }

    @Test
    void aValueOfAnotherTypeIsAMisfit() {
        String text = "{\"v\":1}\n{\"v\":2}\n{\"v\":\"3\"}\n";
        assertThatThrownBy(() -> read("t.jsonl", text))
                .hasMessageContainingAll("[MISFIT] t.jsonl, line 3", "column v of s.t holds '3'", "on_misfit");
        assertThat(read("t.jsonl", text, Map.of("on_misfit", "as_null")).rows()).containsExactly("1", "2", "NULL");
        assertThat(read("t.jsonl", text, declaring(Map.of("v", "int"))).rows()).containsExactly("1", "2", "3");
        assertThat(read("t.jsonl", text, declaring(Map.of("v", "text"))).rows()).containsExactly("1", "2", "3");
        assertThat(read("t.jsonl", text, declaring(Map.of("v", "json"))).rows()).containsExactly("1", "2", "\"3\"");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"a\":",
                "{\"a\":01}",
                "{\"a\":1.}",
                "{\"a\":-}",
                "{\"a\":1,}",
                "{\"a\":tru}",
                "{\"a\":nullx}",
                "{\"a\":\"x}",
                "{\"a\"}",
                "{\"a\":}",
                "{\"a\":1}}",
                "{\"a\":1}{\"a\":2}",
                "{a:1}",
                "{\"a\":\"\t\"}",
                "{\"a\":é}",
                "{\"}",
                "}",
                "7",
                "[1]"
            })
    void aBadLineFailsOrIsSkippedAndCounted(String bad) {
        String text = "{\"a\":1}\n" + bad + "\n{\"a\":3}\n";
        assertThatThrownBy(() -> read("t.jsonl", text))
                .hasMessageContainingAll("[MALFORMED_INPUT]", "t.jsonl, line 2: ");
        Answer skipped = read("t.jsonl", text, Map.of("on_error", "skip"));
        assertThat(skipped.rows()).containsExactly("1", "3");
        assertThat(skipped.warnings()).singleElement().asString().contains("1 malformed record ", "line 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{"a":1},~{"a":2}   | line 2: the JSON is cut off
            [{"a":1},~{"a":2},] | line 2: not valid JSON
            [{"a":1}]~~x        | line 3: not valid JSON
            """)
    void aBrokenArrayIsNeverSkipped(String text, String message) {
        assertThatThrownBy(() -> read("t.json", text.replace('~', '\n'), Map.of("on_error", "skip")))
                .hasMessageContaining("t.json, " + message);
    }

    @Test
    void gzipIsUnpackedAndMustBeWhole() {
        byte[] packed = gzip((FIRST + "\n").repeat(10_000));
        assertThat(read("t.jsonl.gz", packed, Map.of()).rows()).hasSize(10_000);
        for (int length : List.of(5, 40, packed.length - 100, packed.length - 1)) {
            assertThatThrownBy(() -> read("t.jsonl.gz", Arrays.copyOf(packed, length), Map.of("on_error", "skip")))
                    .hasMessageMatching(".*t.jsonl.gz, line \\d+: the gzip data is cut off");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "[%s]"})
    void refusesWhatIsPastALimit(String layout) {
        Function<Integer, String> nested =
                depth -> String.format(layout, "{\"a\":".repeat(depth) + 1 + "}".repeat(depth));
        assertThat(read("t.jsonl", nested.apply(RecordReader.MAX_DEPTH)).rows()).hasSize(1);
        for (int depth : List.of(RecordReader.MAX_DEPTH + 1, 100_000)) {
            assertThatThrownBy(() -> read("t.jsonl", nested.apply(depth)))
                    .hasMessageContainingAll("[LIMIT_EXCEEDED]", "nested more than 100");
        }
        assertThatThrownBy(() -> read(
                        "t.jsonl",
                        String.format(layout, "{\"a\":\"" + "x".repeat(RecordReader.MAX_RECORD_BYTES + 9) + "\"}")))
                .hasMessageContaining("line 1: a record is longer than 16 MB");
        String keys = IntStream.range(0, RecordReader.MAX_FIELDS + 1)
                .mapToObj(key -> "\"k" + key + "\":1")
                .collect(Collectors.joining(",", "{", "}"));
        assertThatThrownBy(() -> read("t.jsonl", String.format(layout, keys)))
                .hasMessageContainingAll("t.jsonl, line 1", "more than 4096 fields");
    }

    @Test
    void mongoexportsWrappersAreTheirValues() {
        Answer answer = read("t.json", """
        {"_id":{"$oid":"0123456789abcdef01234567"},"at":{"$date":{"$numberLong":"86400001"}},"n":{"$numberLong":"7"},\
        "d":{"$numberDecimal":"1.50"},"f":{"$numberDouble":"2.5"},"b":{"$binary":{"base64":"AQI=","subType":"00"}},\
        "o":{"in":[{"$date":"2024-01-01T00:00:00Z"},{"$date":"soon"}],"t":"{\\"$oid\\":1}"}}
        """);
        assertThat(answer.columns())
                .startsWith(
                        "_id VARCHAR, at TIMESTAMP WITH TIME ZONE, n BIGINT, d DECIMAL(18, 2), f DOUBLE, b VARBINARY");
        assertThat(answer.rows())
                .containsExactly(
                        "0123456789abcdef01234567|1970-01-02 00:00:00.001000|7|1.50|2.5|0102|{\"in\":[\"2024-01-01T00:00:00Z\",{\"$date\":\"soon\"}],\"t\":\"{\\\"$oid\\\":1}\"}");
    }
}
