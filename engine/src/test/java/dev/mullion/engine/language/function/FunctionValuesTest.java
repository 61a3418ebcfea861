package dev.mullion.engine.language.function;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.engine.batch.Batch;
import dev.mullion.engine.batch.BatchStream;
import dev.mullion.engine.error.MullionException;
import dev.mullion.engine.language.bind.FunctionNames;
import dev.mullion.engine.scope.QueryScope;
import dev.mullion.engine.session.Engine;
import dev.mullion.engine.session.Limits;
import dev.mullion.engine.session.Result;
import dev.mullion.engine.session.Session;
import dev.mullion.engine.session.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the cases in the files beside it. A line is {@code expression => value}, or a whole query in place of the
 * expression; {@code zone NAME} sets the time zone from there on. What stands in «» is tried both as a constant, which
 * Java folds, and as a column, which DuckDB computes.
 */
class FunctionValuesTest {
    private static final List<String> FILES =
            List.of("numbers", "casts", "logic", "text", "times", "json", "aggregates", "nested", "rich", "ported");
    private static final Pattern VALUE = Pattern.compile("«([^»]*)»");

    private static Evaluator evaluator;
    private static Engine engine;

    @BeforeAll
    static void open() throws SQLException {
        evaluator = new Evaluator();
        engine = new Engine(List.of(), Limits.defaults(), Settings.DEFAULTS);
    }

    @AfterAll
    static void close() throws SQLException {
        evaluator.close();
        engine.close();
    }

    @TestFactory
    List<DynamicTest> givesTheRightValue() throws IOException {
        List<DynamicTest> tests = new ArrayList<>();
        for (String file : FILES) {
            ZoneId zone = ZoneId.of("UTC");
            for (String line : lines(file)) {
                if (line.startsWith("zone ")) {
                    zone = ZoneId.of(line.substring("zone ".length()));
                } else if (!line.isBlank() && !line.startsWith("#")) {
                    tests.add(test(line, zone));
                }
            }
        }
        return tests;
    }

    @Test
    void everyFunctionHasACase() throws IOException {
        List<String> words = new ArrayList<>();
        for (String file : FILES) {
            lines(file)
                    .forEach(line ->
                            words.addAll(List.of(line.toUpperCase(Locale.ROOT).split("\\W+", -1))));
        }
        assertThat(FunctionNames.scalar(Compatibility.MULLION).stream().filter(name -> !words.contains(name)))
                .isEmpty();
    }

    @Test
    void everyFunctionIsInTheManual() throws IOException {
        String page = Files.readString(Path.of("../docs/reference/functions.md"));
        assertThat(FunctionNames.scalar(Compatibility.MULLION).stream()
                        .filter(name -> !Pattern.compile("`" + name + "[`(]")
                                .matcher(page)
                                .find()))
                .isEmpty();
    }

    private static DynamicTest test(String line, ZoneId zone) {
        String expression = line.substring(0, line.lastIndexOf(" => "));
        String expected = line.substring(line.lastIndexOf(" => ") + " => ".length());
        String query = expression.startsWith("SELECT ") ? expression : "SELECT " + expression;
        List<String> values = new ArrayList<>();
        String overColumns = VALUE.matcher(query).replaceAll(value -> {
            values.add(value.group(1));
            return "v" + values.size();
        });
        return DynamicTest.dynamicTest(expression, () -> {
            assertThat(evaluator.outcome(VALUE.matcher(query).replaceAll("($1)"), zone))
                    .as("on constants: " + expression)
                    .isEqualTo(expected);
            String names = IntStream.rangeClosed(1, values.size())
                    .mapToObj(index -> "v" + index)
                    .collect(Collectors.joining(", "));
            String whole = values.isEmpty()
                    ? query
                    : overColumns + " FROM (VALUES (" + String.join(", ", values) + ")) t (" + names + ")";
            assertThat(evaluator.outcome(whole, zone))
                    .as("on columns: " + expression)
                    .isEqualTo(expected);
            // The engine reads the real clock.
            if (!expression.contains("now()")) {
                assertThat(throughEngine(whole, zone))
                        .as("through the engine: " + expression)
                        .isEqualTo(expected);
            }
        });
    }

    private static String throughEngine(String query, ZoneId zone) {
        Session session = engine.openSession();
        session.set("time_zone", zone.getId());
        List<String> rows = new ArrayList<>();
        try {
            Result.Rows result = (Result.Rows) session.execute(query, List.of(), new QueryScope());
            try (BatchStream stream = result.stream()) {
                for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                    for (int row = 0; row < batch.size(); row++) {
                        List<Object> values = batch.row(row);
                        rows.add(IntStream.range(0, values.size())
                                .mapToObj(column -> Evaluator.text(
                                        values.get(column),
                                        result.columns().get(column).type()))
                                .collect(Collectors.joining(" | ")));
                    }
                }
            }
        } catch (MullionException failure) {
            return "error " + failure.code();
        }
        return String.join("; ", rows);
    }

    private static List<String> lines(String file) throws IOException {
        try (InputStream cases = FunctionValuesTest.class.getResourceAsStream(file + ".txt")) {
            return new String(cases.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
        }
    }
}
